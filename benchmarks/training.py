"""An epoch of fine-tuning beside transformers' Trainer, with dynamic padding and fused AdamW. Loading is not timed."""

import argparse
import csv
import tempfile
from collections.abc import Callable
from pathlib import Path

import transformers
from common import parse, seconds, without_onednn

from seedlens.encoder.checkpoint import read_checkpoint
from seedlens.encoder.training import Recipe, Streams, fine_tune, with_new_head

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--model", default="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
parser.add_argument("--corpus", type=Path, default=Path(__file__).parents[1] / "resources/demo/articles.csv")
parser.add_argument("--texts", type=int, default=160)
parser.add_argument("--max-tokens", type=int, default=512)
args = parse(parser)
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()

with args.corpus.open(encoding="utf-8", newline="") as file:
    rows = list(csv.DictReader(file))
rows = rows[:: max(1, len(rows) // args.texts)][: args.texts]
classes = sorted({row["label"] for row in rows})
labels = [classes.index(row["label"]) for row in rows]
architecture, weights, _, tokenizer = read_checkpoint(args.model)
ids = tokenizer([row["text"] for row in rows], truncation=True, max_length=args.max_tokens)["input_ids"]
recipe = Recipe(learning_rate=2e-5, batch_size=4, epochs=1, weight_decay=0.01, dropout=0.1, max_grad_norm=1.0)


def with_seedlens() -> Callable[[], object]:
    streams = Streams.from_seed(0)
    encoder = with_new_head(architecture, weights, len(classes), streams.head).to(args.device)
    return lambda: list(fine_tune(encoder, ids, labels, recipe, streams))


def with_trainer(folder: str) -> Callable[[], object]:
    trainer = transformers.Trainer(
        transformers.AutoModelForSequenceClassification.from_pretrained(args.model, num_labels=len(classes)),
        transformers.TrainingArguments(
            folder,
            learning_rate=recipe.learning_rate,
            per_device_train_batch_size=recipe.batch_size,
            num_train_epochs=recipe.epochs,
            weight_decay=recipe.weight_decay,
            optim="adamw_torch_fused",
            save_strategy="no",
            logging_strategy="no",
            report_to="none",
            disable_tqdm=True,
            use_cpu=args.device.type == "cpu",
        ),
        data_collator=transformers.DataCollatorWithPadding(tokenizer),
        train_dataset=[{"input_ids": text, "labels": label} for text, label in zip(ids, labels, strict=True)],
    )
    trainer.remove_callback(transformers.PrinterCallback)
    return trainer.train


with tempfile.TemporaryDirectory() as folder:
    baseline = seconds(with_trainer(folder))
ours, plain = seconds(with_seedlens()), seconds(without_onednn(with_seedlens()))
print(f"{args.model}: {len(ids)} texts of {sum(map(len, ids)) / len(ids):.0f} tokens on average")
print(
    f"Trainer {baseline:.1f} s, seedlens {ours:.1f} s: {baseline / ours:.2f}x ({baseline / plain:.2f}x without oneDNN)"
)

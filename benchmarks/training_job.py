"""One job of training.py: load, tokenize, train for an epoch at batch 4, classify a tenth as many texts, and save."""

import json
import shutil
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
from measure import peak_mb

# Each kind of job pays for its own imports alone.
lazy import peft
lazy import transformers

lazy from seedlens.models.store import load_base, save_seed
lazy from seedlens.training.seed import Labelled, train_seed

kind, precision, folder, seed, device, threads, rank = sys.argv[1:]
torch.set_num_threads(int(threads))
out = Path(folder, f"seed-{seed}")
shutil.rmtree(out, ignore_errors=True)
out.mkdir()
rows = [(text, i % 2) for i, text in enumerate(json.loads(Path(folder, "texts.json").read_text()))]
validation = rows[: len(rows) // 10 + 1]


def with_trainer() -> Callable[[], object]:
    """Load the model for transformers' Trainer, and return the rest of the job."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(Path(folder, "theirs"))
    model = transformers.AutoModelForSequenceClassification.from_pretrained(Path(folder, "theirs"))
    if int(rank):
        adapters = peft.LoraConfig(task_type="SEQ_CLS", r=int(rank), target_modules="all-linear")
        model = peft.get_peft_model(model, adapters)
    settings = transformers.TrainingArguments(
        out,
        learning_rate=2e-5,
        per_device_train_batch_size=4,
        num_train_epochs=1,
        weight_decay=0.01,
        optim="adamw_torch_fused",
        bf16=precision == "bfloat16",
        eval_strategy="epoch",
        save_strategy="no",
        report_to="none",
        disable_tqdm=True,
        seed=int(seed),
        use_cpu=device == "cpu",
    )

    def job() -> None:
        ids = tokenizer([text for text, _ in rows], truncation=True, max_length=512)["input_ids"]
        data = [{"input_ids": text, "labels": label} for text, (_, label) in zip(ids, rows, strict=True)]
        padding = transformers.DataCollatorWithPadding(tokenizer)
        transformers.Trainer(model, settings, padding, data, data[: len(validation)]).train()
        model.save_pretrained(out)

    return job


def with_seedlens() -> Callable[[], object]:
    """Load the model for seedlens, and return the rest of the job."""
    torch.backends.mkldnn.enabled = kind == "seedlens"
    base = load_base(Path(folder, "ours"))
    labelled = [Labelled(text, str(label)) for text, label in rows]
    held_out = labelled[: len(validation)]
    recipe = {"learning_rate": 2e-5, "batch_size": 4, "epochs": 1, "weight_decay": 0.01, "dropout": None}
    recipe |= {"max_grad_norm": 1, "precision": precision, "lora": {"rank": int(rank)} if int(rank) else None}
    train = partial(train_seed, base, labelled, held_out, int(seed), torch.device(device), ["0", "1"], {}, 512)

    def job() -> None:
        save_seed(out / "model.safetensors", *train(**recipe))

    return job


job = with_trainer() if kind == "Trainer" else with_seedlens()
start = time.perf_counter()
job()
disk = max(path.stat().st_size for path in out.glob("*.safetensors")) / 1e6
print(json.dumps({"training": time.perf_counter() - start, "peak": peak_mb(), "disk": disk}))

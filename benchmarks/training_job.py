"""One job of training.py: load, train for an epoch at batch 4, and save. It takes KIND FOLDER OUT DEVICE THREADS."""

import json
import resource
import sys
from pathlib import Path

import torch

kind, folder, out, device = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]), torch.device(sys.argv[4])
torch.set_num_threads(int(sys.argv[5]))
ids = json.loads((folder / "ids.json").read_text())
labels = [i % 2 for i in range(len(ids))]

if kind == "trainer":
    import transformers

    settings = transformers.TrainingArguments(
        out,
        learning_rate=2e-5,
        per_device_train_batch_size=4,
        num_train_epochs=1,
        weight_decay=0.01,
        optim="adamw_torch_fused",
        save_strategy="no",
        report_to="none",
        use_cpu=device.type == "cpu",
    )
    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder / "theirs")
    padding = transformers.DataCollatorWithPadding(transformers.AutoTokenizer.from_pretrained(folder / "theirs"))
    rows = [{"input_ids": text, "labels": label} for text, label in zip(ids, labels, strict=True)]
    transformers.Trainer(model, settings, padding, rows).train()
    model.save_pretrained(out)
else:
    from seedlens.encoder.classifier import Classifier
    from seedlens.encoder.store import load_base, save_seed
    from seedlens.encoder.training import Recipe, Streams, fine_tune, with_new_head

    torch.backends.mkldnn.enabled = kind == "seedlens"
    base, streams = load_base(folder / "ours"), Streams.from_seed(0)
    encoder = with_new_head(base.architecture, base.body, 2, streams.head).to(device)
    list(fine_tune(encoder, ids, labels, Recipe(2e-5, 4, 1, 0.01, 0.1, 1), streams))
    out.mkdir()
    save_seed(out / "model.safetensors", Classifier(encoder, base.tokenizer, None, ["a", "b"], 512, None), {})
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 2**10)

"""The baseline of agreement.py: Trainer for each seed, then batched AttnLRP, then numpy. It uses every core."""

import sys
from itertools import combinations

import numpy as np
import pandas as pd
import stock_attnlrp
import transformers

source, seeds, epochs = sys.argv[1:]
corpus = pd.read_csv("corpus.csv")
tokenizer = transformers.AutoTokenizer.from_pretrained(source)
corpus["input_ids"] = tokenizer(corpus["text"].tolist(), truncation=True, max_length=512)["input_ids"]
corpus["labels"] = corpus["label"].factorize()[0]
train, validation, test = (
    corpus[corpus["split"] == split][["input_ids", "labels"]].to_dict("records")
    for split in ("train", "validation", "test")
)

explained = []
for seed in range(int(seeds)):
    transformers.set_seed(seed)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(source)
    settings = transformers.TrainingArguments(
        f"seed-{seed}",
        learning_rate=2e-5,
        per_device_train_batch_size=4,
        num_train_epochs=int(epochs),
        weight_decay=0.01,
        optim="adamw_torch_fused",
        eval_strategy="epoch",
        save_strategy="no",
        report_to="none",
        disable_tqdm=True,
        seed=seed,
    )
    transformers.Trainer(model, settings, transformers.DataCollatorWithPadding(tokenizer), train, validation).train()
    model.save_pretrained(settings.output_dir)
    stock_attnlrp.patch(model)
    explained.append(stock_attnlrp.relevances(model, [row["input_ids"] for row in test], batch_size=4))

correlations = [
    np.corrcoef(maps[text], other_maps[text])[0, 1]
    for (maps, classes), (other_maps, other_classes) in combinations(explained, 2)
    for text in range(len(test))
    if classes[text] == other_classes[text]
]
print(f"r = {np.mean(correlations):.2f}")

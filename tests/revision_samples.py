"""What each costly job gives on a tiny study. After raising a revision, run this file to record it."""

import csv
import hashlib
import json
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from project import orders_of, unpack_old_study
from safetensors.torch import load_file
from support import DATA, ROOT, TINY_BERT
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from seedlens.explain.registry import builtin_methods
from seedlens.models.prediction import predict
from seedlens.models.store import load_base, load_seed
from seedlens.pipeline.fingerprint import checkpoint_hash
from seedlens.pipeline.job import run_script
from seedlens.pipeline.revisions import REVISIONS
from seedlens.storage.parquet import read_details, read_parquet, write_parquet

RECORDED = DATA / "revisions.json"
NUMBERS_KEPT = 24
SCRIPTS = {
    "corpus": ["training_set", "split_texts", "rationales"],
    "train": ["train", "search"],
    "import_checkpoint": ["train"],
}
FRENCH = {"language": "fr", "tagger": "fr_core_news_md", "passive_auxiliary": None}
# A few steps, since rounding differs between processors and a long training magnifies it.
SHORT = {"epochs": 1, "batch_size": 40}


def revisions():
    return {**REVISIONS, **{f"method {name}": method.revision for name, method in builtin_methods().items()}}


def sample(name, orders, folder):
    """The outputs of one job on 0.2.0's stored results: a hash of their text, and some of their numbers."""
    unpack_old_study(folder)
    results = folder / "results" / "tiny"
    values = []
    for script, changes in _runs(name):
        order = next(order for order in orders if order.task.script == script)
        task = replace(order.task, settings=_merged(order.task.settings, changes))
        if name == "import_checkpoint":
            task = _importing(task, folder / "checkpoint", results)
        if name in ("words", "tag"):
            task = _on_real_french(task, results)
        first_halves = [other.task for other in orders if other.task.output_names == [task.inputs.get("earlier")]]
        for step in [*first_halves, task]:
            (results / step.output_names[0]).parent.mkdir(parents=True, exist_ok=True)
            run_script(replace(order, task=step, results=str(results), reusable=None), 1, "", {})
        values += [*_leaves(_read(results / output, results)) for output in task.output_names]
    numbers = np.array([value for value in values if isinstance(value, float) and np.isfinite(value)])
    exact = [value for value in values if not isinstance(value, float)]
    kept = numbers[np.linspace(0, len(numbers) - 1, min(NUMBERS_KEPT, len(numbers)), dtype=int)]
    return {
        "text": hashlib.sha256(json.dumps([exact, len(numbers)]).encode()).hexdigest()[:16],
        "numbers": [float(f"{value:.6g}") for value in [*kept, abs(numbers).sum()]],
    }


def _runs(name):
    """Each script that the revision covers, with the settings to change."""
    if name.startswith("method "):
        method = builtin_methods()[name.removeprefix("method ")]
        start_layer = 1 if method.uses_start_layer else None
        return [("explain", {"method": method.name, "start_layer": start_layer, "dtype": "float64", "texts": 3})]
    if name == "train":
        recipes = [SHORT, SHORT | {"frozen_layers": 2, "head_first": True}]
        return [*(("train", {"recipe": recipe, "held": {}}) for recipe in recipes), ("search", {"recipe": SHORT})]
    changes = {"words": {"language": "fr"}, "tag": {"tagging": FRENCH}}.get(name, {})
    return [(script, changes) for script in SCRIPTS.get(name, [name])]


def _merged(settings, changes):
    return settings | {name: settings[name] | value if name == "recipe" else value for name, value in changes.items()}


def _importing(task, checkpoint, results):
    """A training's task, turned into that of importing a checkpoint whose classes are in the other order."""
    model = AutoModelForSequenceClassification.from_pretrained(TINY_BERT)
    labels = read_details(results / task.inputs["texts"])["labels"][::-1]
    model.config.id2label = dict(enumerate(labels))
    for parameter in model.classifier.parameters():
        parameter.data = parameter.data[:2].clone()
    model.save_pretrained(checkpoint)
    AutoTokenizer.from_pretrained(TINY_BERT).save_pretrained(checkpoint)
    source = {"source": str(checkpoint), "version": checkpoint_hash(checkpoint), "tokenizer": None}
    return replace(task, script="import_checkpoint", settings=source | {"max_tokens": 64, "truncate": None})


def _on_real_french(task, results):
    """The tiny study's dozen words would hide a change in how words are split or tagged."""
    with (ROOT / "resources/demo/articles.csv").open() as file:
        texts = [row["text"] for row in csv.DictReader(file)][:40]
    columns = {"text_id": texts, "text": texts, "label": texts}
    if task.script == "tag":
        columns["spans"] = [np.array([0, 3, 3, 9, 10, 18], np.int32)] * len(texts)
    write_parquet(results / task.input_names[0], columns)
    return task


def _read(path, results):
    if path.is_dir():
        base = load_base(path)
        body = load_file(path / "body.safetensors")
        return [base.tokenizer.encode("Je pense, donc").ids, [float(tensor.sum()) for tensor in body.values()]]
    match path.suffix:
        case ".safetensors":
            network = load_seed(results / "models/bert/base", path).network
            return predict(network, [[2, 30, 40, 3], [2, 50, 20, 21, 60, 3]]).double().tolist()
        case ".parquet":
            return read_parquet(path).to_pydict()
        case ".json":
            return json.loads(path.read_bytes())
    with path.open() as file:
        return [[_number_or_text(cell) for cell in row] for row in csv.reader(file)]


def _number_or_text(cell):
    with suppress(ValueError):
        return float(cell)
    return cell


def _leaves(value):
    if isinstance(value, dict):
        value = sorted(value.items())
    return [*_leaves(part) for part in value] if isinstance(value, list | tuple) else [value]


def old_study_orders(folder):
    unpack_old_study(folder)
    return sorted(orders_of(folder), key=lambda order: order.task.output_names)


if __name__ == "__main__":
    recorded = json.loads(RECORDED.read_bytes()) if RECORDED.exists() else {}
    with tempfile.TemporaryDirectory() as scratch:
        planned = old_study_orders(Path(scratch, "planned"))
        for job, revision in revisions().items():
            if recorded.get(job, {}).get("revision") != revision:  # so that a change cannot be recorded unraised
                recorded[job] = {"revision": revision, **sample(job, planned, Path(scratch, job))}
                print("Recorded", job)
    RECORDED.write_text(
        "{\n" + ",\n".join(f" {json.dumps(job)}: {json.dumps(recorded[job])}" for job in revisions()) + "\n}\n"
    )

"""A default study's time to its answer and to its report, beside that of its training, and beside its forecast.

It is one run in three stages: `trained`, `answer`, and the rest. Each has its own start, so the later two are
charged for one or two starts more than a single run would make.
"""

import argparse
import re
import tempfile
from pathlib import Path

import pandas as pd
import yaml
from running import run_study

from seedlens.storage.layout import Layout
from seedlens.storage.records import Records

UNITS = {"s": 1, "min": 60, "h": 3600}
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--corpus", type=Path, help="English sentences, as `text` and `label`. By default, the demo runs.")
parser.add_argument("--texts", type=int, default=600)
parser.add_argument("--folder", type=Path, help="a new one, to keep the results in")
parser.add_argument("--without-onednn", action="store_true")
args = parser.parse_args()
scratch = tempfile.TemporaryDirectory()
folder = args.folder or Path(scratch.name)
folder.mkdir(exist_ok=True)

study = Path(__file__).resolve().parents[1] / "config.yaml"
if args.corpus:
    pd.read_csv(args.corpus).sample(args.texts, random_state=0)[["text", "label"]].to_csv(folder / "corpus.csv")
    settings = {"name": "sentences", "language": "en", "corpus": {"path": "corpus.csv"}, "seeds": 6}
    study = folder.resolve() / "study.yaml"
    study.write_text(yaml.safe_dump(settings | {"models": {"minilm": "sentence-transformers/all-MiniLM-L6-v2"}}))


def run(*targets: str) -> tuple[float, float]:
    """The seconds that a run takes, and those that it forecasts."""
    took, said = run_study(study, folder, *targets, onednn=not args.without_onednn)
    ((amount, unit),) = re.findall(r"roughly ([\d.]+) (\w+) on", said)
    return took, float(amount) * UNITS[unit]


print(f"{'up to':10}seconds  times the training  forecast over real time")
stages = {"training": run("trained"), "answer": run("answer"), "report": run()}
elapsed = 0.0
expected = 0.0
for name, (took, forecast) in stages.items():
    elapsed += took
    expected += forecast
    print(f"{name:10}{elapsed:7.0f}{elapsed / stages['training'][0]:20.2f}{expected / elapsed:25.2f}")

(results,) = folder.glob("results/*")
records = Records(Layout(results))
jobs = {record.key: record for record in map(records.of, records.names()) if record and record.effort}
seconds = pd.Series({key: record.effort.seconds for key, record in jobs.items()})
by_script = seconds.groupby({key: record.script for key, record in jobs.items()}).sum()
shares = (by_script / by_script["train"]).nlargest(12)
print("In trainings:", ", ".join(f"{script} {share:.2f}" for script, share in shares.items()))

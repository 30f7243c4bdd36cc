import json
from pathlib import Path

import pandas as pd
import typer

from seedlens.analysis.timing import timing_row
from seedlens.layout import Layout
from seedlens.tables import write_tables


def main(results: Path, settings: str) -> None:
    layout, study = Layout(results), json.loads(settings)
    stages = [(["train"], study["trained"]), (["predict"], study["predicted"])]
    stages += [(["explain", method], study["explained"]) for method in study["methods"]]
    rows = []
    for model in study["models"]:
        for (rule, *method), texts in stages:
            files = [layout.benchmark(rule, model, *method, seed) for seed in study["seeds"]]
            rows.append(timing_row(model, " ".join([rule, *method]), texts, files))
    write_tables(layout.tables, {"timing": pd.DataFrame(rows)})


typer.run(main)

"""Take one model out of a results folder."""

from pathlib import Path

from seedlens.errors import InputError
from seedlens.layout import Layout
from seedlens.parquet import read_details


def export_model(results: Path, model: str | None, seed: int, out: Path) -> None:
    layout = Layout(results)
    models = sorted(path.parent.name for path in layout.models.glob("*/base"))
    if not models:
        raise InputError(f"{results} holds no model. Give a study's folder, such as results/demo.")
    if model not in models and (model or len(models) > 1):
        raise InputError(f"Choose one of the models in {results} with --model: {', '.join(models)}.")
    model = model or models[0]
    if not (weights := layout.weights(model, seed)).exists():
        trained = sorted(int(path.stem.removeprefix("seed-")) for path in weights.parent.glob("seed-*.safetensors"))
        raise InputError(f"{results} has no seed {seed} of {model}. Its seeds are: {', '.join(map(str, trained))}.")
    if out.exists() and any(out.iterdir()):
        raise InputError(f"{out} is not empty. Give a new folder, so that nothing is overwritten.")
    from seedlens.encoder.exchange import export_seed  # slow to import, so only after the checks

    words = layout.words("test")
    export_seed(layout.base(model), weights, read_details(words)["language"] if words.exists() else None, out)

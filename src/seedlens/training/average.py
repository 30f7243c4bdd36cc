"""One model from the mean weights of several seeds (Wortsman et al., 2022)."""

from collections.abc import Sequence
from pathlib import Path

from safetensors.torch import load_file

from seedlens.models.header import training_record
from seedlens.models.store import load_seed, save_seed


def average_seeds(base: Path, weights: Sequence[Path], out: Path) -> None:
    """The seeds share a training set, and so the rows of their token tables. Any that diverged is left out."""
    usable = [path for path in weights if not training_record(path).get("diverged")] or weights[:1]
    classifier = load_seed(base, usable[0])
    means = {name: value for name, value in classifier.encoder.state_dict().items() if value.is_floating_point()}
    for count, path in enumerate(usable[1:], start=2):
        other = load_file(path)
        for name, mean in means.items():
            mean.lerp_(other[name], 1 / count)
    records = list(map(training_record, usable))
    save_seed(out, classifier, {"base": records[0]["base"], "averaged": records})

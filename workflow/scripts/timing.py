"""Write the time and memory that each stage took."""

from pathlib import Path

from seedlens.analyses.timing.tables import (
    TextCounts,
    linguistic_stages,
    searched_epochs,
    timing_table,
    transformer_stages,
)
from seedlens.storage.files import Files
from seedlens.storage.tables import write_table


def main(
    weights: Files,
    winners: Files,
    predictions: Files,
    explanations: Files,
    key_sets: Files,
    mined: Files,
    tags: Files,
    features: Files,
    linguistic_models: Files,
    linguistic_predictions: Files,
    linguistic_maps: Files,
    epochs: dict[str, int],
    texts: TextCounts,
    out: Path,
) -> None:
    every_epochs = epochs | searched_epochs(winners)
    stages = [
        *transformer_stages(weights, predictions, explanations, key_sets, mined, every_epochs, texts),
        *linguistic_stages(tags, features, linguistic_models, linguistic_predictions, linguistic_maps, texts),
    ]
    write_table(out, timing_table(stages))

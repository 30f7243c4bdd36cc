"""What the report says about shortcuts in the corpus."""

import pandas as pd

from seedlens.analyses.results import Results

# A rule is nearly as good as the models when it has this much of their lead over chance.
_NEARLY = 0.8
_SHORTCUT_LEVEL = 0.01


def validation_score(results: Results, model: str) -> float:
    """The mean balanced accuracy of the seeds that learned, or of them all if none did."""
    seeds = results.rows("accuracy", model=model, split="validation")
    if seeds["learned"].any():
        seeds = seeds[seeds["learned"]]
    return seeds["balanced_accuracy"].mean()


def shortcuts_for(results: Results, model: str) -> pd.DataFrame:
    """The rows of `shortcuts` that this model may rely on instead of on the task."""
    any_learned = results.rows("accuracy", model=model, split="validation")["learned"].any()
    # Any rule beats models that did not learn, so it must then come near a perfect score.
    to_match = validation_score(results, model) if any_learned else 1
    classes = (results.rows("corpus", split="validation")["texts"] > 0).sum()
    return flagged_shortcuts(results.rows("shortcuts"), to_match, classes)


def has_shortcut(results: Results, models: list[str]) -> bool:
    return any(len(shortcuts_for(results, model)) for model in models)


def flagged_shortcuts(rules: pd.DataFrame, models_score: float, classes: int) -> pd.DataFrame:
    """The rules that beat chance significantly, and nearly match the models' balanced accuracy."""
    chance = 1 / classes
    is_near = rules["balanced_accuracy"] - chance >= _NEARLY * (models_score - chance)
    return rules[is_near & (rules["p"] < _SHORTCUT_LEVEL)]

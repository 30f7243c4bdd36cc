"""Word lists from the explanations of equivalent models: the paper's Table 4, and a longer one."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from seedlens.corpus.word_table import Text, words_by_id
from seedlens.explain.store import TextMaps, read_explanations
from seedlens.stats.maps import normalise

TOP, DISTINCTIVE = "top", "distinctive"

_WORDS_PER_CLASS = {TOP: 50, DISTINCTIVE: 200}
# Added to a word's occurrences, so that a rare one must be very relevant to rank high.
_PRIOR_OCCURRENCES = 10
# The paper's settings, which shrink in proportion on a smaller sample.
_TEXTS, _OCCURRENCES, _FEWEST_OCCURRENCES, _TOP_RANKS = 1000, 10, 3, 100


def word_relevance(explained: Iterable[TextMaps], texts: Mapping[str, Text]) -> pd.DataFrame:
    """A row for each model and each word that it saw: text_id, model (an index), predicted label, word, relevance."""
    parts = []
    for found in explained:
        models, places = np.nonzero(np.isfinite(found.maps))
        words = np.array([word.lower() for word in texts[found.text_id].words], dtype=object)
        columns = {"model": models, "label": found.labels[models], "word": words[places]}
        parts.append(
            pd.DataFrame({"text_id": found.text_id, **columns, "relevance": normalise(found.maps)[models, places]})
        )
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()


def top_words(relevance: pd.DataFrame) -> pd.DataFrame:
    """For each class, the words that at least half of the models rank near the top, by mean relevance."""
    scale = min(1, relevance["text_id"].nunique() / _TEXTS)
    means = relevance.groupby(["model", "label", "word"])["relevance"].agg(["mean", "size"]).reset_index()
    means = means[means["size"] >= max(_FEWEST_OCCURRENCES, round(_OCCURRENCES * scale))]
    ranks = means.groupby(["model", "label"])["mean"].rank(method="first", ascending=False)
    by_word = means.assign(top=ranks <= max(1, round(_TOP_RANKS * scale))).groupby(["label", "word"], as_index=False)
    words = by_word.agg(relevance=("mean", "mean"), models=("top", "sum"), occurrences=("size", "max"))
    return _best(words[2 * words["models"] >= relevance["model"].nunique()], TOP)


def distinctive_words(relevance: pd.DataFrame) -> pd.DataFrame:
    """For each class, the words that get more relevance there than in the other classes, frequent or not."""
    models = relevance["model"].nunique()
    totals = relevance.groupby(["word", "label"])["relevance"].sum().unstack(fill_value=0) / models
    totals *= totals.sum().mean() / totals.sum().where(totals.sum() > 0)  # as if the classes were of one size
    others = totals.rsub(totals.sum(axis=1), axis=0) / max(1, totals.shape[1] - 1)
    occurrences = relevance.groupby("word").size() / models
    scores = (totals - others).div(occurrences + _PRIOR_OCCURRENCES, axis=0).stack().rename("relevance").reset_index()
    return _best(
        scores[scores["relevance"] > 0].assign(occurrences=scores["word"].map(occurrences).round()), DISTINCTIVE
    )


def _best(words: pd.DataFrame, name: str) -> pd.DataFrame:
    ranked = words.sort_values(["label", "relevance"], ascending=[True, False])
    return ranked.groupby("label").head(_WORDS_PER_CLASS[name]).assign(list=name)


def word_lists(explanations: Sequence[Path], words: Path) -> pd.DataFrame:
    texts = words_by_id(words)
    relevance = word_relevance(read_explanations(explanations), texts)
    lists = pd.concat([top_words(relevance), distinctive_words(relevance)]) if len(relevance) else pd.DataFrame()
    return lists.reindex(columns=["list", "label", "word", "relevance", "models", "occurrences"])

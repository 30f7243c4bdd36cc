"""Word lists from the explanations of equivalent models: the paper's Table 4, and a longer one."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from seedlens.corpus.word_table import Text, words_by_id
from seedlens.explain.store import TextMaps, read_explanations
from seedlens.stats.maps import normalise

TOP = "top"
DISTINCTIVE = "distinctive"

_COLUMNS = ["list", "label", "word", "relevance", "models", "occurrences"]
_WORDS_PER_CLASS = frozendict({TOP: 50, DISTINCTIVE: 200})
# Added to a word's occurrences, so that a rare one must be very relevant to rank high.
_PRIOR_OCCURRENCES = 10
# The paper's settings, which shrink in proportion on a smaller sample.
_PAPER_TEXTS = 1000
_PAPER_OCCURRENCES = 10
_PAPER_TOP_RANKS = 100
_FEWEST_OCCURRENCES = 3


def word_lists(explanations: Sequence[Path], words: Path) -> pd.DataFrame:
    """Both lists for each class, from several seeds' explanations of the texts in the word table `words`."""
    relevance = word_relevance(read_explanations(explanations), words_by_id(words))
    if relevance.empty:
        return pd.DataFrame(columns=_COLUMNS)
    return pd.concat([top_words(relevance), distinctive_words(relevance)]).reindex(columns=_COLUMNS)


def word_relevance(explained: Iterable[TextMaps], texts: Mapping[str, Text]) -> pd.DataFrame:
    """A row for each model and each word that it saw: text_id, model (an index), predicted label, word, relevance."""
    parts = []
    for text in explained:
        models, positions = np.nonzero(np.isfinite(text.maps))
        words = np.array([word.lower() for word in texts[text.text_id].words], dtype=object)
        columns = {
            "text_id": text.text_id,
            "model": models,
            "label": text.labels[models],
            "word": words[positions],
            "relevance": normalise(text.maps)[models, positions],
        }
        parts.append(pd.DataFrame(columns))
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()


def top_words(relevance: pd.DataFrame) -> pd.DataFrame:
    """For each class, the words that at least half of the models rank near the top, by mean relevance."""
    scale = min(1, relevance["text_id"].nunique() / _PAPER_TEXTS)
    fewest_occurrences = max(_FEWEST_OCCURRENCES, round(_PAPER_OCCURRENCES * scale))
    top_ranks = max(1, round(_PAPER_TOP_RANKS * scale))

    by_model = relevance.groupby(["model", "label", "word"])["relevance"].agg(["mean", "size"]).reset_index()
    by_model = by_model[by_model["size"] >= fewest_occurrences]
    ranks = by_model.groupby(["model", "label"])["mean"].rank(method="first", ascending=False)
    by_word = by_model.assign(is_top=ranks <= top_ranks).groupby(["label", "word"], as_index=False)
    words = by_word.agg(relevance=("mean", "mean"), models=("is_top", "sum"), occurrences=("size", "max"))
    return _best(words[2 * words["models"] >= relevance["model"].nunique()], TOP)


def distinctive_words(relevance: pd.DataFrame) -> pd.DataFrame:
    """For each class, the words that get more relevance there than in the other classes, frequent or not."""
    models = relevance["model"].nunique()
    totals = relevance.groupby(["word", "label"])["relevance"].sum().unstack(fill_value=0) / models  # (words, classes)
    class_totals = totals.sum()
    totals *= class_totals.mean() / class_totals.where(class_totals > 0)  # as if the classes were of one size
    in_other_classes = totals.rsub(totals.sum(axis=1), axis=0) / max(1, totals.shape[1] - 1)
    occurrences = relevance.groupby("word").size() / models
    leads = (totals - in_other_classes).div(occurrences + _PRIOR_OCCURRENCES, axis=0)

    words = leads.stack().rename("relevance").reset_index()
    words["occurrences"] = words["word"].map(occurrences).round()
    return _best(words[words["relevance"] > 0], DISTINCTIVE)


def _best(words: pd.DataFrame, name: str) -> pd.DataFrame:
    """The list `name`: each class's most relevant words."""
    ranked = words.sort_values(["label", "relevance"], ascending=[True, False])
    return ranked.groupby("label").head(_WORDS_PER_CLASS[name]).assign(list=name)

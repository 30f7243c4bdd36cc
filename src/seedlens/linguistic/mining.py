"""The paper's Table 4: the words to which equivalent models keep attending."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from seedlens.corpus.word_table import Text, read_words
from seedlens.explain.store import TextMaps, read_explanations
from seedlens.stats.maps import normalise

WORDS_PER_CLASS = 50
# The paper's settings, which shrink in proportion on a smaller sample.
_TEXTS, _OCCURRENCES, _FEWEST_OCCURRENCES, _TOP = 1000, 10, 3, 100


def word_relevance(explained: Iterable[TextMaps], texts: Mapping[str, Text]) -> pd.DataFrame:
    """A row for each model and each word that it saw: text_id, model (an index), predicted label, word, relevance."""
    parts = [pd.DataFrame({"text_id": [], "model": [], "label": [], "word": [], "relevance": np.empty(0)})]
    for found in explained:
        models, places = np.nonzero(np.isfinite(found.maps))
        words = np.array([word.lower() for word in texts[found.text_id].words], dtype=object)
        columns = {"model": models, "label": found.labels[models], "word": words[places]}
        parts.append(
            pd.DataFrame({"text_id": found.text_id, **columns, "relevance": normalise(found.maps)[models, places]})
        )
    return pd.concat(parts[1:] or parts, ignore_index=True)


def top_words(relevance: pd.DataFrame) -> pd.DataFrame:
    """For each class, the words that at least half of the models rank near the top, by mean relevance."""
    scale = min(1, relevance["text_id"].nunique() / _TEXTS)
    means = relevance.groupby(["model", "label", "word"])["relevance"].agg(["mean", "size"]).reset_index()
    means = means[means["size"] >= max(_FEWEST_OCCURRENCES, round(_OCCURRENCES * scale))]
    ranks = means.groupby(["model", "label"])["mean"].rank(method="first", ascending=False)
    by_word = means.assign(top=ranks <= max(1, round(_TOP * scale))).groupby(["label", "word"], as_index=False)
    words = by_word.agg(relevance=("mean", "mean"), models=("top", "sum"), occurrences=("size", "max"))
    words = words[2 * words["models"] >= relevance["model"].nunique()]
    return words.sort_values(["label", "relevance"], ascending=[True, False]).groupby("label").head(WORDS_PER_CLASS)


def word_lists(explanations: Sequence[Path], words: Path) -> pd.DataFrame:
    texts = {text.text_id: text for text in read_words(words)}
    return top_words(word_relevance(read_explanations(explanations), texts))

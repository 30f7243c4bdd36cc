"""Choose the texts that the figures show, by a rule that does not look at how far their maps agree."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from seedlens.corpus.word_table import Text
from seedlens.explain.store import TextMaps
from seedlens.stats.arrays import Floats
from seedlens.stats.maps import comparable, normalise
from seedlens.storage.formats import read_stamped, write_stamped
from seedlens.storage.parquet import read_parquet

_EXAMPLES = 2
_PAPER_LENGTH = 50


class Example(NamedTuple):
    text: Text
    prediction: str
    seeds: list[int]
    maps: Floats  # (seeds, words), normalised


class LinguisticExample(NamedTuple):
    label: str
    relevance: Floats  # normalised
    on_words: float  # the sum of the raw map
    logit: float
    intercept: float
    listed: list[tuple[str, float]]  # from the largest in size down


def choose_examples(concordant: Iterable[TextMaps], texts: Mapping[str, Text], seeds: Sequence[int]) -> list[Example]:
    """The most typical of the texts that have two maps to compare, from different classes if possible."""
    chosen: list[Example] = []
    for explained in concordant:
        used, _ = comparable(explained.maps)
        if used.sum() > 1:
            prediction = str(explained.labels[0])
            example = Example(texts[explained.text_id], prediction, list(seeds), normalise(explained.maps))
            chosen = _best([*chosen, example])
    return chosen


def _best(examples: Sequence[Example]) -> list[Example]:
    """The best example, followed by the best of another class, or failing that of its own."""
    best, *others = sorted(examples, key=_faults)
    others.sort(key=lambda other: other.prediction == best.prediction)
    return [best, *others][:_EXAMPLES]


def _faults(example: Example) -> tuple[bool, int]:
    """What counts against an example: first being misclassified, then being far from the paper's length in words."""
    return example.prediction != example.text.label, abs(len(example.text.spans) - _PAPER_LENGTH)


def write_examples(path: Path, examples: Sequence[Example]) -> None:
    plain = [
        {
            "text": [example.text.text_id, example.text.text, example.text.label, example.text.spans.tolist()],
            "prediction": example.prediction,
            "seeds": example.seeds,
            "maps": example.maps.tolist(),
        }
        for example in examples
    ]
    write_stamped(path, {"examples": plain})


def read_examples(path: Path) -> list[Example]:
    examples = []
    for plain in read_stamped(path)["examples"]:
        text_id, content, label, spans = plain["text"]
        text = Text(text_id, content, label, np.array(spans, np.int32))
        examples.append(Example(text, plain["prediction"], plain["seeds"], np.array(plain["maps"])))
    return examples


def linguistic_example(path: Path, text_id: str) -> LinguisticExample:
    """One text's map from a file of linguistic maps, to show beside the transformers'."""
    table = read_parquet(path)
    place = table["text_id"].to_pylist().index(text_id)
    (row,) = table.slice(place, 1).to_pylist()
    relevance = np.array(row["relevance"])
    contributions = json.loads(row["listed"])
    largest_first = sorted(contributions, key=lambda feature: -abs(contributions[feature]))
    return LinguisticExample(
        label=row["label"],
        relevance=normalise(relevance),
        on_words=relevance.sum(),
        logit=row["logit"],
        intercept=row["intercept"],
        listed=[(feature, contributions[feature]) for feature in largest_first],
    )

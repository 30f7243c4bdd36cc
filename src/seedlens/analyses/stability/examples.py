"""Choose the texts that the figures show, by a rule that does not look at how far their maps agree."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from seedlens.corpus.word_table import Text
from seedlens.explain.store import TextMaps
from seedlens.stats.arrays import Floats
from seedlens.stats.maps import comparable, is_concordant, normalise
from seedlens.storage.formats import read_stamped, write_stamped
from seedlens.storage.parquet import read_parquet

_EXAMPLES = 2
_PAPER_LENGTH = 50


class Example(NamedTuple):
    text: Text
    prediction: str
    seeds: list[int]
    maps: Floats  # (seeds, words), normalised


def choose_examples(explained: Iterable[TextMaps], texts: Mapping[str, Text], seeds: Sequence[int]) -> list[Example]:
    """Concordant texts, of different classes if possible: rightly classified, and near the paper's 50 words."""
    ranked: list[tuple[tuple[bool, int], Example]] = []
    for found in explained:
        if is_concordant(found.labels) and len(comparable(found.maps)[1]) > 1:
            example = Example(texts[found.text_id], str(found.labels[0]), list(seeds), normalise(found.maps))
            rank = example.prediction != example.text.label, abs(len(example.text.spans) - _PAPER_LENGTH)
            best, *others = sorted([*ranked, (rank, example)], key=lambda entry: entry[0])
            others.sort(key=lambda entry: entry[1].prediction == best[1].prediction)
            ranked = [best, *others][:_EXAMPLES]
    return [example for _, example in ranked]


def write_examples(path: Path, examples: Sequence[Example]) -> None:
    plain = [
        {"text": [*text[:3], text.spans.tolist()], "prediction": prediction, "seeds": seeds, "maps": maps.tolist()}
        for text, prediction, seeds, maps in examples
    ]
    write_stamped(path, {"examples": plain})


def read_examples(path: Path) -> list[Example]:
    examples = []
    for plain in read_stamped(path)["examples"]:
        text_id, text, label, spans = plain["text"]
        found = Text(text_id, text, label, np.array(spans, np.int32))
        examples.append(Example(found, plain["prediction"], plain["seeds"], np.array(plain["maps"])))
    return examples


class LinguisticExample(NamedTuple):
    label: str
    relevance: Floats  # normalised
    on_words: float  # the sum of the raw map
    logit: float
    intercept: float
    listed: list[tuple[str, float]]  # from the largest in size down


def linguistic_example(path: Path, text_id: str) -> LinguisticExample:
    table = read_parquet(path)
    (row,) = table.slice(table["text_id"].to_pylist().index(text_id), 1).to_pylist()
    listed = sorted(json.loads(row["listed"]).items(), key=lambda item: -abs(item[1]))
    raw = np.array(row["relevance"])
    return LinguisticExample(row["label"], normalise(raw), raw.sum(), row["logit"], row["intercept"], listed)

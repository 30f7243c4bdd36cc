"""Features of tagged texts. Each condition is tested once for each distinct word, not for each occurrence."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from seedlens.linguistic.feature import WHOLE_TEXT, Feature
from seedlens.linguistic.tagged import Tagged
from seedlens.stats.arrays import Floats

_BREAKS = re.compile(r"\W|(?<=\W)")


def _each(column: pd.Series, function: Callable[[str], Any]) -> Floats:
    distinct = column.cat.categories.tolist()
    return np.fromiter(map(function, distinct), np.float64, len(distinct))[column.cat.codes]


def _among(column: pd.Series, wanted: Sequence[str]) -> NDArray[np.bool_]:
    return column.cat.categories.isin(wanted)[column.cat.codes]


def _phrase_parts(entries: Sequence[str], tagged: Tagged) -> Floats:
    """1/n for each word of an entry that spans n words. Entries match the running text, however it was split."""
    forms, owners = tagged.words["form"], tagged.owners
    parts = _among(forms, entries).astype(np.float64)
    openings = list({entry[: found.start()] for entry in entries for found in _BREAKS.finditer(entry)})
    starts = np.flatnonzero(_among(forms, openings))
    phrases, length = forms.iloc[starts].astype("str").array, 1
    while len(starts):
        goes_on = (starts + length < len(forms)) & (owners.take(starts + length, mode="clip") == owners[starts])
        starts = starts[goes_on]
        following = tagged.words.iloc[starts + length]
        gaps = pd.array(["", " "], dtype="str").take(following["spaced"].to_numpy(np.intp))
        phrases, length = phrases[goes_on] + gaps + following["form"].astype("str").array, length + 1
        parts[starts[phrases.isin(entries)][:, None] + np.arange(length)] = 1 / length
        unfinished = phrases.isin(openings)
        starts, phrases = starts[unfinished], phrases[unfinished]
    return parts


def carriers(feature: Feature, tagged: Tagged) -> tuple[Floats, Floats]:
    """For each word, how much of an occurrence of the feature it is, and that times its score."""
    words = tagged.words
    if feature.measure in WHOLE_TEXT:
        return np.zeros(len(words)), np.zeros(len(words))
    parts = _phrase_parts(feature.words, tagged) if feature.words else np.ones(len(words))
    if feature.lemmas:
        parts *= _among(words["lemma"], feature.lemmas)
    if feature.tags:
        parts *= _among(words["pos"], feature.tags) | _among(words["tag"], feature.tags)
    if feature.morphology:
        parts *= _each(words["morphology"], lambda found: set(feature.morphology) <= morphology_of(found))
    if feature.pattern:
        matches = re.compile(feature.pattern, re.IGNORECASE).fullmatch
        parts *= _each(words["form"], lambda form: matches(form) is not None)
    if not feature.scores:
        return parts, parts
    by_form, by_lemma = (
        _each(words[name], lambda word: feature.scores.get(word, np.nan)) for name in ("form", "lemma")
    )
    scores = np.where(np.isnan(by_form), by_lemma, by_form)
    return parts * ~np.isnan(scores), parts * np.nan_to_num(scores)


def morphology_of(annotation: str) -> set[str]:
    """`Case=Acc,Nom|Number=Sing` as its three single traits."""
    traits = (trait.partition("=") for trait in annotation.split("|"))
    return {f"{key}={value}" for key, _, values in traits for value in values.split(",") if value}


def _value(feature: Feature, tagged: Tagged) -> tuple[Floats, Floats]:
    """The numerator and the denominator for each text."""
    if feature.measure not in WHOLE_TEXT:
        parts, scored = carriers(feature, tagged)
        counted = tagged.per_text(parts) if feature.measure == "mean" else tagged.lengths.astype(float)
        return tagged.per_text(scored), counted
    forms = tagged.words["form"]
    is_word = _each(forms, lambda form: any(map(str.isalnum, form)))
    tokens = tagged.per_text(is_word)
    if feature.measure == "word_length":
        return tagged.per_text(is_word * _each(forms, len)), tokens
    is_first = ~pd.Index(tagged.owners * len(forms.cat.categories) + forms.cat.codes).duplicated()
    return tagged.per_text(is_word * is_first), np.sqrt(2 * tokens)


def feature_values(features: Sequence[Feature], tagged: Tagged) -> Floats:
    """Shape (texts, features). NaN where there is nothing to measure, such as no word that a lexicon covers."""
    values = np.full((len(tagged.lengths), len(features)), np.nan)
    for column, feature in zip(values.T, features, strict=True):
        numerator, denominator = _value(feature, tagged)
        np.divide(numerator, denominator, out=column, where=denominator > 0)
    return values

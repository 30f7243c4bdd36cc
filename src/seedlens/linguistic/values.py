"""Features of tagged texts. Each condition is tested once for each distinct word, not for each occurrence."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from seedlens.linguistic.feature import WHOLE_TEXT, Feature
from seedlens.linguistic.tagged import Tagged
from seedlens.stats.arrays import Floats

_BREAKS = re.compile(r"\W|(?<=\W)")


class Carriers(NamedTuple):
    """How a feature lies on the words. Both have shape (words,)."""

    parts: Floats  # how much of an occurrence of the feature each word is
    scored: Floats  # that, times the word's score


def _each(column: pd.Series, function: Callable[[str], Any]) -> Floats:
    """Apply `function` to every word of a categorical column, calling it once for each distinct one."""
    distinct = column.cat.categories.tolist()
    return np.fromiter(map(function, distinct), np.float64, len(distinct))[column.cat.codes]


def _among(column: pd.Series, wanted: Sequence[str]) -> NDArray[np.bool_]:
    """Whether each word of a categorical column is one of `wanted`."""
    return column.cat.categories.isin(wanted)[column.cat.codes]


def _phrase_parts(entries: Sequence[str], tagged: Tagged) -> Floats:
    """1/n for each word of an entry that spans n words. Entries match the running text, however it was split."""
    forms = tagged.words["form"]
    owners = tagged.owners
    parts = _among(forms, entries).astype(np.float64)
    openings = list({entry[: found.start()] for entry in entries for found in _BREAKS.finditer(entry)})
    starts = np.flatnonzero(_among(forms, openings))
    phrases = forms.iloc[starts].astype("str").array
    length = 1
    # Every phrase that could still become an entry grows by one word at each turn.
    while len(starts):
        goes_on = (starts + length < len(forms)) & (owners.take(starts + length, mode="clip") == owners[starts])
        starts = starts[goes_on]
        following = tagged.words.iloc[starts + length]
        gaps = pd.array(["", " "], dtype="str").take(following["spaced"].to_numpy(np.intp))
        phrases = phrases[goes_on] + gaps + following["form"].astype("str").array
        length += 1
        matched = starts[phrases.isin(entries)]
        parts[matched[:, None] + np.arange(length)] = 1 / length
        unfinished = phrases.isin(openings)
        starts = starts[unfinished]
        phrases = phrases[unfinished]
    return parts


def carriers(feature: Feature, tagged: Tagged) -> Carriers:
    """Find the words that carry a feature."""
    words = tagged.words
    if feature.measure in WHOLE_TEXT:
        return Carriers(np.zeros(len(words)), np.zeros(len(words)))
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
        return Carriers(parts, parts)
    by_form = _each(words["form"], lambda form: feature.scores.get(form, np.nan))
    by_lemma = _each(words["lemma"], lambda lemma: feature.scores.get(lemma, np.nan))
    scores = np.where(np.isnan(by_form), by_lemma, by_form)
    return Carriers(parts * ~np.isnan(scores), parts * np.nan_to_num(scores))


def morphology_of(annotation: str) -> set[str]:
    """`Case=Acc,Nom|Number=Sing` as its three single traits."""
    traits = (trait.partition("=") for trait in annotation.split("|"))
    return {f"{key}={value}" for key, _, values in traits for value in values.split(",") if value}


def _fraction(feature: Feature, tagged: Tagged) -> tuple[Floats, Floats]:
    """A feature's value in each text, as a numerator and a denominator of shape (texts,)."""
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
    """Measure the features: shape (texts, features). NaN with nothing to measure, such as no word in a lexicon."""
    values = np.full((len(tagged.lengths), len(features)), np.nan)
    for column, feature in zip(values.T, features, strict=True):
        numerator, denominator = _fraction(feature, tagged)
        np.divide(numerator, denominator, out=column, where=denominator > 0)
    return values

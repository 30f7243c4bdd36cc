"""LING-LR-A: candidate features from each class's word list, added to LING-LR where they help."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from seedlens.linguistic.feature import Feature
from seedlens.linguistic.glossary import PARTS_OF_SPEECH, TRAITS
from seedlens.linguistic.mining import DISTINCTIVE, TOP
from seedlens.linguistic.model import LinguisticModel
from seedlens.linguistic.tagged import Tagged
from seedlens.linguistic.values import feature_values, morphology_of
from seedlens.stats.fitting import fit_regression, select_features

# For each kind of list and class, the most telling words first.
type WordLists = Mapping[tuple[str, str], Sequence[str]]

_SET_NAMES = {TOP: "frequent {words} attended to in {label}", DISTINCTIVE: "{words} that signal {label}"}

_SINGLE_WORDS = 25
_FEWEST_IN_A_GROUP = 3


def _usual_analyses(tagged: Tagged) -> pd.DataFrame:
    """The most frequent lemma, part of speech and morphology of each form."""
    counts = tagged.words.groupby(["form", "lemma", "pos", "morphology"], observed=True).size()
    analyses = counts.sort_values(ascending=False, kind="stable").index.to_frame(index=False).astype("str")
    return analyses.drop_duplicates("form").set_index("form", drop=False)


def _word_set(name: str, words: pd.DataFrame) -> Feature:
    """A feature that counts these words: by lemma, so that their other forms count too, or by form with no tagger."""
    if words["lemma"].ne("").all():
        lemmas = words["lemma"].unique().tolist()
        return Feature(name, lemmas=lemmas, note=", ".join(lemmas))
    return Feature(name, words=words["form"].tolist(), note=", ".join(words["form"]))


def _from_list(kind: str, label: str, words: pd.DataFrame) -> Iterator[Feature]:
    """The features that one list suggests: all of it, its parts of speech, its traits and its first words alone."""

    def suggested_by(group: pd.DataFrame) -> str:
        return "all such words; suggested by " + ", ".join(group["form"].head(_SINGLE_WORDS))

    if len(words) >= _FEWEST_IN_A_GROUP:
        yield _word_set(_SET_NAMES[kind].format(words="words", label=label), words)
    for pos, group in words.groupby("pos"):
        if pos in PARTS_OF_SPEECH and len(group) >= _FEWEST_IN_A_GROUP:
            yield _word_set(_SET_NAMES[kind].format(words=PARTS_OF_SPEECH[pos], label=label), group)
            yield Feature(PARTS_OF_SPEECH[pos], tags=[pos], note=suggested_by(group))
    traits = words.assign(trait=words["morphology"].map(lambda found: sorted(morphology_of(found)))).explode("trait")
    for trait, group in traits.groupby("trait"):
        if len(group) >= _FEWEST_IN_A_GROUP:
            yield Feature(TRAITS.get(trait, f"forms with {trait}"), morphology=[trait], note=suggested_by(group))
    for i, word in enumerate(words.head(_SINGLE_WORDS).itertuples()):
        yield _word_set(f"the word “{word.lemma or word.form}”", words.iloc[[i]])


def candidates(lists: WordLists, train: Tagged) -> list[Feature]:
    """Every feature that the word lists suggest, once each."""
    analyses = _usual_analyses(train)
    found: dict[str, Feature] = {}
    for (kind, label), words in lists.items():
        in_training = [word for word in words if word in analyses.index]
        for feature in _from_list(kind, label, analyses.loc[in_training]):
            found.setdefault(feature.name, feature)
    return list(found.values())


def enrich(
    basic: LinguisticModel, lists: WordLists, train: Tagged, most: int, exactly: bool = False
) -> LinguisticModel:
    """Refit `basic` with up to `most` of the features that the lists suggest, or with `exactly` that many."""
    classes = pd.Index(basic.labels).get_indexer(train.labels)
    names = {feature.name for feature in basic.features}
    offered = [feature for feature in candidates(lists, train) if feature.name not in names]
    basic_values = feature_values(basic.features, train)
    offered_values = feature_values(offered, train)
    chosen = list(select_features(basic_values, offered_values, classes, most, exactly))
    regression = fit_regression(np.hstack([basic_values, offered_values[:, chosen]]), classes)
    return replace(basic, features=basic.features + [offered[i] for i in chosen], regression=regression)

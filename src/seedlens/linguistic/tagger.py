"""One spaCy pass over the word table."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import spacy
from spacy.tokens import Doc

from seedlens.corpus.clean import NUMBER
from seedlens.corpus.word_table import Text
from seedlens.errors import InputError
from seedlens.linguistic.feature import Tagging
from seedlens.linguistic.tagged import ANNOTATIONS, Tagged

_ATTRIBUTES = ["LOWER", "LEMMA", "POS", "TAG", "MORPH"]
_WORDS_AT_ONCE = 8000  # the tagger's memory grows with the words in a batch, so longer texts go in parts


@cache
def pipeline(tagging: Tagging) -> Any:
    """Load the spaCy pipeline once, without the parts that no feature needs."""
    if tagging.tagger is None:
        return spacy.blank("xx")
    try:
        return spacy.load(tagging.tagger, exclude=["ner"] if tagging.passive_auxiliary else ["ner", "parser"])
    except OSError:
        raise InputError(f"The tagger is not installed. Run `python -m spacy download {tagging.tagger}`.") from None


def tag(texts: Sequence[Text], tagging: Tagging) -> Tagged:
    """Analyse every word of the texts. The tagger gets the table's words as they are, and never splits a text again."""
    nlp = pipeline(tagging)
    rows = [np.empty((0, len(_ATTRIBUTES)), np.uint64)]
    for document in _analysed(texts, nlp):
        if tagging.tagger:
            _amend(document, tagging)
        rows.append(document.to_array(_ATTRIBUTES))

    words = pd.DataFrame({"spaced": np.concatenate([np.empty(0, bool), *(text.spaced for text in texts)])})
    for name, hashes in zip(ANNOTATIONS, np.concatenate(rows).T, strict=True):
        codes, distinct = pd.factorize(hashes)
        strings = pd.Series([nlp.vocab.strings[key] for key in distinct.tolist()], dtype="str")
        words[name] = pd.Categorical(strings.str.lower() if name == "lemma" else strings).take(codes)
    return Tagged(
        text_ids=[text.text_id for text in texts],
        labels=[text.label for text in texts],
        lengths=np.array([len(text.spans) for text in texts], np.int64),
        words=words,
    )


def _analysed(texts: Sequence[Text], nlp: Any) -> Iterator[Any]:
    """The tagger's documents for the texts, in order. A long text makes several."""
    parts = [
        text._replace(spans=text.spans[start : start + _WORDS_AT_ONCE])
        for text in texts
        for start in range(0, len(text.spans), _WORDS_AT_ONCE)
    ]
    documents = (Doc(nlp.vocab, part.words, np.roll(part.spaced, -1).tolist()) for part in parts)
    # spaCy's own batching by words would reorder long texts.
    batch_of_part = np.cumsum([len(part.spans) for part in parts]) // _WORDS_AT_ONCE
    for size in np.unique_counts(batch_of_part).counts.tolist():
        yield from nlp.pipe(islice(documents, size))


def _amend(document: Any, tagging: Tagging) -> None:
    """Correct the analysis in place: the placeholder of numbers is a numeral, and passive verbs are marked so."""
    for token in document:
        if token.text == NUMBER:  # no tagger has seen this placeholder
            token.pos_ = "NUM"
            token.lemma_ = NUMBER
            token.set_morph(None)
        elif token.dep_ == tagging.passive_auxiliary:
            token.head.set_morph(token.head.morph.to_dict() | {"Voice": "Pass"})

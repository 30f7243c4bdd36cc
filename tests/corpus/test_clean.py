import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seedlens.corpus.clean import Cleaning
from seedlens.corpus.words import word_spans

PLAIN, PAPER = Cleaning(False, False), Cleaning(True, True)
AWKWARD = st.text(st.sampled_from("ae1 ,.\n\u00a0\u200b\u0301«»’…🙂中א") | st.characters(codec="utf-8"), max_size=30)
seeded = settings(derandomize=True, deadline=None, max_examples=300, database=None)


@pytest.mark.parametrize(
    ("typed", "cleaned"),
    [
        (" l’e\u0301te\u0301\u00a0\r\n dit ", "l'été dit"),
        ("il dit «\u202foui\u202f», puis “non”…", 'il dit "oui", puis "non"...'),
        ("er sagte »ja« und »nein« dazu", 'er sagte "ja" und "nein" dazu'),
        ("in\u00advi\u200bsible 12 m²", "invisible 12 m²"),
    ],
)
def test_typography(typed, cleaned):
    assert PLAIN(typed) == cleaned


def test_addresses_and_numbers():
    typed = "En 2019, 1 200 000 cas (3,5 %), le 1er G20: voir www.a.fr/b2, ou (https://x.org/?a=1)."
    assert PAPER(typed) == "En NBR, NBR cas (NBR %), le 1er G20: voir <URL>, ou (<URL>)."


@seeded
@given(AWKWARD)
def test_equivalent_unicode_is_cleaned_alike(text):
    cleaned = PLAIN(text)
    assert cleaned == PLAIN(unicodedata.normalize("NFD", text)) == " ".join(cleaned.split())


@seeded
@given(AWKWARD)
def test_restored_spans_are_ordered_and_cover_every_letter(text):
    spans = PAPER.restore(text, word_spans([PAPER(text)], "xx")[0]).tolist()
    assert all(0 <= start < end <= len(text) for start, end in spans)
    assert all(before[0] <= after[0] for before, after in pairwise(spans))
    covered = {i for start, end in spans for i in range(start, end)}
    assert all(i in covered for i, character in enumerate(text) if character.isalnum())

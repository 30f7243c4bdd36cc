"""Spans, words and pieces stay aligned on any text."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from support import TINY_BERT, TINY_CAMEMBERT

from seedlens import Explainer
from seedlens.corpus.words import word_spans
from seedlens.explain.masking import Masker
from seedlens.models.exchange import import_classifier

AWKWARD = [
    "<mask>",
    "[SEP]",
    "[MASK]",
    "</s>",
    "👩‍👩‍👧",
    "e\u0301",
    "\u0301",
    "שלום עולם",
    "مرحبا",
    "汉字。",
    " ",
    "\n",
    "\u200b",
    "«\u00a0",
    "je pense",
]
TEXTS = st.lists(st.one_of(st.sampled_from(AWKWARD), st.text(max_size=5)), max_size=8).map("".join)
QUICK = settings(max_examples=60, deadline=None, derandomize=True, database=None)


@cache
def classifier(folder):
    return import_classifier(str(folder), torch.float32)[0]


@pytest.mark.parametrize("cleaning", [None, {"replace_urls": True, "replace_numbers": True}])
@pytest.mark.parametrize("folder", [TINY_BERT, TINY_CAMEMBERT])
@QUICK
@given(text=TEXTS)
def test_spans_index_the_text_as_it_was_passed(folder, cleaning, text):
    explainer = Explainer(replace(classifier(folder), cleaning=cleaning), language="fr", device="cpu")
    (found,), (key_set,) = explainer.explain(text), explainer.key_sets(text)
    assert found.words == [text[start:end] for start, end in found.spans] and len(found.relevance) == len(found.words)
    assert found.spans == sorted(found.spans) and all(start < end for start, end in found.spans)
    assert cleaning or "".join(found.words) == "".join(text.split())
    assert set(key_set.spans) <= set(found.spans) and not np.isinf(found.relevance).any()
    assert len(found.to_frame()) == len(found.words) and "<mask>" not in found._repr_html_()


@pytest.mark.parametrize("folder", [TINY_BERT, TINY_CAMEMBERT])
@QUICK
@given(text=TEXTS, chosen=st.sets(st.integers(0, 9)))
def test_a_masked_word_is_one_mask_piece_in_its_own_place(folder, text, chosen):
    masker = Masker(model := classifier(folder))
    (prepared,) = masker.prepare([text], word_spans([text], "fr"))
    masked = chosen & set(prepared.seen)
    (pieces,), spans = masker.tokenize([(prepared, masked)]), masker.spans(prepared, masked)
    mask_ends = pieces.spans[np.equal(pieces.ids, model.tokenizer.token_to_id(model.mask_token)), 1]
    assert pieces.truncated or set(spans[list(masked), 1]) <= set(mask_ends)

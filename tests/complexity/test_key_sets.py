import random
from itertools import combinations

import numpy as np
import pytest
import torch
from scipy.special import softmax
from support import TINY_BERT, TINY_CAMEMBERT
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from seedlens import Explainer, InputError
from seedlens.complexity.key_sets import find_key_sets
from seedlens.complexity.patterns import patterns, weighted_attention
from seedlens.complexity.quality import ground_truth, scores
from seedlens.complexity.recognizers import RECOGNIZERS
from seedlens.corpus.words import word_spans
from seedlens.explain.batches import apply
from seedlens.explain.faithfulness import probability_lost, removals
from seedlens.explain.masking import Masker
from seedlens.models.exchange import import_classifier

WORDS = "je pense que le vote est absurde selon la ville pourquoi anticonstitutionnellement l'enquête , ! ?"


def sentences(count, longest=10):
    draw = random.Random(0)
    return [" ".join(draw.choices(WORDS.split(), k=draw.randint(2, longest))) for _ in range(count)]


class Theirs:
    """Masks a text as a user would, and asks transformers' own model."""

    def __init__(self, folder):
        self.tokenizer = AutoTokenizer.from_pretrained(folder)
        load = AutoModelForSequenceClassification.from_pretrained
        self.model = load(folder, dtype=torch.float64, attn_implementation="eager").eval()

    @torch.no_grad()
    def logits(self, text, spans=()):
        for start, end in sorted(map(tuple, spans), reverse=True):
            text = text[:start] + self.tokenizer.mask_token + text[end:]
        return self.model(**self.tokenizer(text, truncation=True, return_tensors="pt")).logits[0].numpy()

    def __call__(self, text, spans=()):
        return self.model.config.id2label[self.logits(text, spans).argmax()]


def prepared(folder, texts):
    masker = Masker(import_classifier(str(folder), torch.float64)[0])
    return masker, masker.prepare(texts, word_spans(texts, "fr"))


@pytest.mark.parametrize("recognizer", RECOGNIZERS)
@pytest.mark.parametrize(("folder", "classes"), [(TINY_BERT, 3), (TINY_CAMEMBERT, 2)])
def test_masking_a_key_set_changes_the_decision_and_no_word_can_be_spared(folder, classes, recognizer, device):
    theirs, long = Theirs(folder), ["je pense que c'est absurde ! " * 3 + "le vote " * 200, "selon la ville " * 60]
    texts = [*sentences(25), *long, "", "le", "?", "je pense <mask> [MASK] que"]
    explainer = Explainer.from_pretrained(folder, "fr", device, torch.float64)
    key_sets = explainer.key_sets(texts, recognizer)
    for found, explanation in zip(key_sets, explainer.explain(texts), strict=True):
        text, spans = found.text, found.spans
        assert found.label == theirs(text) and found.masked_label == theirs(text, explanation.spans)
        assert found.words == [text[start:end] for start, end in spans]
        seen = [span for span, value in zip(explanation.spans, explanation.relevance, strict=True) if value == value]
        if spans:
            assert theirs(text, spans) == found.label_after != found.label
            assert all(theirs(text, rest) == found.label for rest in combinations(spans, len(spans) - 1))
            assert set(spans) <= set(seen) and found.first_size >= len(spans)
        else:
            assert found.label_after is None and theirs(text, seen) == found.label

    assert len(explainer.labels) == classes and explainer.explain(long)[0].truncated
    assert {0, 1, 2} <= {len(found.spans) for found in key_sets if found.text}
    assert any(found.spans for found in key_sets[25:27])
    assert any(len(theirs.tokenizer.tokenize(word)) > 1 for found in key_sets for word in found.words)
    assert explainer.key_sets(texts[3], recognizer) == [key_sets[3]]


def test_larger_steps_find_sets_as_small_in_fewer_calls(monkeypatch):
    theirs, (masker, texts) = Theirs(TINY_BERT), prepared(TINY_BERT, sentences(40, longest=20))
    careful = find_key_sets(masker, texts, "search")
    monkeypatch.setattr("seedlens.complexity.probe.LONG_TOKENS", 0)
    leaping = find_key_sets(masker, texts, "search")
    for text, found in zip(texts, leaping, strict=True):
        spans = text.spans[found.words]
        assert theirs(text.text, spans) == (found.label_after or found.label)
        if found.words:
            assert all(theirs(text.text, rest) == found.label for rest in combinations(spans, len(spans) - 1))
    sizes = np.array([(len(old.words), len(new.words)) for old, new in zip(careful, leaping, strict=True)])
    before, after = sizes[sizes.all(axis=1)].mean(axis=0)
    assert np.count_nonzero(sizes[:, 1]) >= 0.9 * np.count_nonzero(sizes[:, 0]) > 15 and after < 1.2 * before
    assert sum(found.calls for found in leaping) < 0.8 * sum(found.calls for found in careful)


def test_patterns_equal_plain_autograd(checkpoint, device):
    theirs, text = Theirs(checkpoint), "je pense que le vote, absurde, est l'enquête"
    encoded, (words,) = theirs.tokenizer(text, return_offsets_mapping=True), word_spans([text], "fr")
    output = theirs.model(torch.tensor([encoded["input_ids"]]), output_attentions=True)
    loss = torch.nn.functional.cross_entropy(output.logits, output.logits.argmax(-1))
    gradients = torch.autograd.grad(loss, output.attentions)
    x = sum((a * g.abs())[0].sum(0) for a, g in zip(output.attentions, gradients, strict=True)).detach().numpy()
    offsets = encoded["offset_mapping"]
    pieces = [[i for i, (a, b) in enumerate(offsets) if max(a, start) < min(b, end)] for start, end in words]
    importance = np.array([x[0, columns].sum() for columns in pieces])
    block = np.array([[x[rows][:, columns].mean(axis=0).sum() for columns in pieces] for rows in pieces])
    np.fill_diagonal(block, block.max(axis=1))
    expected = (block / block.max(axis=1, keepdims=True) * importance[:, None] / importance.max())[
        np.argsort(-importance)
    ]

    network = import_classifier(str(checkpoint), torch.float64)[0].network.to(device)
    texts = [[5, 6, 7], encoded["input_ids"], [9] * 60]
    found = apply(lambda *arguments: weighted_attention(network, *arguments), network, texts, None)[1]
    assert max(map(len, pieces)) > 1
    np.testing.assert_allclose(patterns(found.relevance, np.array(offsets), words), expected[:5], atol=1e-9)


def test_patterns_survive_a_model_so_sure_that_its_loss_is_zero():
    masker, texts = prepared(TINY_CAMEMBERT, sentences(20))
    before = [found.words for found in find_key_sets(masker, texts, "patterns")]
    for parameter in masker.classifier.network.last_layer.parameters():
        parameter *= 1e4
    assert [found.words for found in find_key_sets(masker, texts, "patterns")] == before


def test_the_ground_truth_and_scores_are_those_of_brute_force():
    theirs, (masker, texts) = Theirs(TINY_BERT), prepared(TINY_BERT, sentences(30, longest=7))
    expected = [
        tuple(any(theirs(t.text, chosen) != theirs(t.text) for chosen in combinations(t.spans, n)) for n in (1, 2))
        for t in texts
    ]
    assert ground_truth(masker, texts) == expected and len(set(expected)) >= 3
    (best, _), (blind, _) = (scores(masker, texts, expected, name) for name in ("search", "random"))
    one_word = sum(found.first_size == 1 for found in find_key_sets(masker, texts, "search"))
    assert best.score == one_word / sum(word for word, _ in expected) > blind.score
    assert best.calls <= 3 and blind.calls == 1


def test_the_budget_bounds_the_calls_and_unfinished_sets_say_so():
    masker, texts = prepared(TINY_BERT, ["je pense que c'est absurde ! " * 12, "pourquoi le vote ? " * 20])
    whole, bounded = (find_key_sets(masker, texts, "search", pruning_tokens=tokens) for tokens in (np.inf, 300))
    assert all(found.minimal for found in whole) and not all(found.minimal for found in bounded)
    assert max(found.calls for found in bounded) < 45 < max(found.calls for found in whole)
    for text, found in zip(texts, bounded, strict=True):
        assert not found.words or Theirs(TINY_BERT)(text.text, text.spans[found.words]) == found.label_after


def test_faithfulness_is_the_probability_lost():
    theirs, (masker, (text,)) = Theirs(TINY_BERT), prepared(TINY_BERT, ["je pense que le vote de la ville est absurde"])
    order, whole = [3, 1, 0, 9, 5, 2, 4, 6, 7, 8], softmax(theirs.logits(text.text))
    lost = [
        [
            whole.max() - softmax(theirs.logits(text.text, text.spans[part]))[whole.argmax()]
            for part in (order[:k], order[k:])
        ]
        for k in (1, 1, 2, 5)
    ]
    wanted = removals(text, -np.argsort(order), np.arange(10))
    found = probability_lost(masker, text, wanted)
    np.testing.assert_allclose([found[removal] for removal in wanted], np.mean(lost, axis=0), atol=1e-9)


def test_an_unknown_recognizer_is_refused():
    with pytest.raises(InputError, match="search, patterns"):
        Explainer.from_pretrained(TINY_BERT).key_sets("a", "best")

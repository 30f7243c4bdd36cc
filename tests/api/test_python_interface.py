import json

import numpy as np
import pytest
import torch
from support import TINY_BERT
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from seedlens import Explainer, Explanation, InputError
from seedlens.api.consensus import combine

TEXTS = ["Je pense <script>alert(1)</script> que", "mot " * 150]


def test_a_model_in_memory_is_explained_and_left_unchanged(checkpoint, device):
    model = AutoModelForSequenceClassification.from_pretrained(checkpoint).to(device).train()
    tokenizer = AutoTokenizer.from_pretrained(checkpoint)
    weights, pieces = {k: v.clone() for k, v in model.state_dict().items()}, tokenizer.backend_tokenizer.to_str()
    explainer = Explainer(model, tokenizer, "fr", device)
    expected = Explainer.from_pretrained(checkpoint, "fr", device).explain(TEXTS)
    assert explainer.key_sets(TEXTS) and explainer.explain(TEXTS, "attnlrp")
    assert model.training and all(p.requires_grad and p.grad is None for p in model.parameters())
    assert tokenizer.backend_tokenizer.to_str() == pieces
    torch.testing.assert_close(dict(model.state_dict()), weights, rtol=0, atol=0)
    for parameter in model.parameters():
        parameter.data.zero_()
    np.testing.assert_equal([found.relevance for found in explainer.explain(TEXTS)], [e.relevance for e in expected])


def test_what_is_not_a_classifier_is_refused():
    with pytest.raises(InputError, match="ForSequenceClassification"):
        Explainer(AutoModel.from_pretrained(TINY_BERT), AutoTokenizer.from_pretrained(TINY_BERT))
    with pytest.raises(InputError, match="from_pretrained"):
        Explainer(str(TINY_BERT))


def test_explanations_draw_themselves_and_mark_what_was_never_seen():
    short, long = Explainer.from_pretrained(TINY_BERT, "fr").explain(TEXTS)
    assert "<script>" not in short._repr_html_() and "never seen" not in short._repr_html_() and not short.truncated
    frame = long.to_frame()
    assert long._repr_html_().count("never seen") == long.unseen_words == (~frame["seen"]).sum() > 0
    assert [long.text[a:b] for a, b in zip(frame["start"], frame["end"], strict=True)] == frame["word"].tolist()
    assert json.loads(json.dumps(long.to_dict(), allow_nan=False))["relevance"][-1] is None


def test_a_consensus_says_when_models_disagree_and_averages_the_majority():
    def of(label, *relevance):
        return Explanation("a b", ["a", "b"], [(0, 1), (2, 3)], np.array(relevance, float), label, 0.8)

    found = combine({3: of("no", 0, 5), 4: of("yes", 2, 1), 7: of("yes", 10, 0)})
    assert (found.label, found.seeds, found.votes, found.unanimous) == ("yes", [4, 7], {"yes": 2, "no": 1}, False)
    assert found.relevance.tolist() == [1, 0.25] and "disagree: 2 for yes, 1 for no" in found._repr_html_()
    assert combine({0: of("no", 0, 5), 1: of("no", 1, 5)}).summary == "no (80.0%), by all 2 models"

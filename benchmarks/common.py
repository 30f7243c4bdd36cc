"""The options and models that benchmarks share."""

import argparse
from typing import Any

import torch
import transformers
from transformers import BertConfig, BertForSequenceClassification, BertTokenizer

from seedlens.explain.tokens import TokenExplainer
from seedlens.models.device import choose_device
from seedlens.models.exchange import copy_classifier
from seedlens.models.quiet import quiet_transformers

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CLASSIFIER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
SPECIAL_TOKENS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
SIZES = {"base": {}, "minilm": {"hidden_size": 384, "intermediate_size": 1536}}


def parse(parser: argparse.ArgumentParser) -> argparse.Namespace:
    """Read the command line, with the options that every benchmark has, and set torch up as they say."""
    parser.add_argument("--threads", type=int, default=1, help="workflow jobs use one")
    parser.add_argument("--device", type=choose_device, default="auto")
    args = parser.parse_args()
    torch.set_num_threads(args.threads)
    transformers.logging.disable_progress_bar()
    print(f"torch {torch.__version__}, {args.device}, {args.threads} thread(s)")
    return args


def random_model(size: str, device: torch.device) -> tuple[BertForSequenceClassification, BertTokenizer]:
    """transformers' model with random weights, and a tokenizer whose word `w7` has the id 7."""
    model = BertForSequenceClassification(BertConfig(**SIZES[size])).eval().requires_grad_(False).to(device)
    words = [*SPECIAL_TOKENS, *(f"w{i}" for i in range(len(SPECIAL_TOKENS), model.config.vocab_size))]
    return model, BertTokenizer({word: i for i, word in enumerate(words)})


def pretrained(source: str) -> tuple[Any, Any]:
    """A hub model under a random head, and its tokenizer. A decoder gets a padding token, which batches need."""
    with quiet_transformers():
        model = transformers.AutoModelForSequenceClassification.from_pretrained(source, dtype=torch.float32)
        tokenizer = transformers.AutoTokenizer.from_pretrained(source)
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    model.config.pad_token_id = tokenizer.pad_token_id
    return model, tokenizer


def token_explainer(model: Any, tokenizer: Any) -> TokenExplainer:
    classifier, _ = copy_classifier(model, tokenizer, torch.float32)
    classifier.network.to(model.device)
    return TokenExplainer(classifier)

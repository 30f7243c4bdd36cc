"""Guess a corpus's language from its function words, and suggest a model for it."""

import re
from collections import Counter
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from runpy import run_path
from typing import NamedTuple

# Those that spaCy splits with no further package.
_LANGUAGES = "en fr de es it pt nl sv da nb fi pl cs ro ru uk el tr ar he fa hi id hu ca"
_SAMPLE_CHARACTERS = 200_000
_CHARACTERS_OF_A_TEXT = 500
_FEWEST_FUNCTION_WORDS = 0.2

_QUICK_MODELS = {"en": "sentence-transformers/all-MiniLM-L6-v2"}
_QUICK_MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_LARGER_MODELS = {"en": "FacebookAI/roberta-base", "fr": "almanach/camembert-base"}
_LARGER_MULTILINGUAL = "FacebookAI/xlm-roberta-base"


class Suggestion(NamedTuple):
    name: str  # for the study file
    quick: str  # a model that a laptop can train
    larger: str  # one for a GPU


def guess_language(texts: Sequence[str]) -> str:
    """The spaCy code of the language whose function words cover most of the texts, or `xx` if none stands out."""
    step = 1 + _CHARACTERS_OF_A_TEXT * len(texts) // _SAMPLE_CHARACTERS
    sample = " ".join(text[:_CHARACTERS_OF_A_TEXT] for text in texts[::step])
    words = Counter(re.findall(r"[^\W\d_]+", sample.lower()))
    covered = {code: sum(words[word] for word in _function_words(code)) for code in _LANGUAGES.split()}
    best = max(covered, key=lambda code: covered[code])
    return best if covered[best] > _FEWEST_FUNCTION_WORDS * words.total() else "xx"


def suggested_models(language: str) -> Suggestion:
    """The models that a first study of this language should offer."""
    return Suggestion(
        name="minilm",
        quick=_QUICK_MODELS.get(language, _QUICK_MULTILINGUAL),
        larger=_LARGER_MODELS.get(language, _LARGER_MULTILINGUAL),
    )


def _function_words(language: str) -> set[str]:
    """spaCy's stop words, read from their file because importing spaCy takes seconds."""
    spacy = find_spec("spacy")
    assert spacy and spacy.origin
    path = Path(spacy.origin).parent / "lang" / language / "stop_words.py"
    return run_path(str(path))["STOP_WORDS"] if path.exists() else set()

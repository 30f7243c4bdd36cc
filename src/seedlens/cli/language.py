"""Guess a corpus's language from its function words, and suggest a model for it."""

import re
from collections import Counter
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from runpy import run_path

# Those that spaCy splits with no further package.
_LANGUAGES = "en fr de es it pt nl sv da nb fi pl cs ro ru uk el tr ar he fa hi id hu ca"
_SAMPLE_CHARACTERS = 200_000
_FEWEST_FUNCTION_WORDS = 0.2

_MULTILINGUAL = ("minilm", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
_QUICK_MODELS = {"en": ("minilm", "sentence-transformers/all-MiniLM-L6-v2")}
_LARGER_MODELS = {"en": "FacebookAI/roberta-base", "fr": "almanach/camembert-base"}


def guess_language(texts: Sequence[str]) -> str:
    """A spaCy code, or `xx` if none stands out."""
    sample = " ".join(text[:500] for text in texts[:: 1 + 500 * len(texts) // _SAMPLE_CHARACTERS])
    words = Counter(re.findall(r"[^\W\d_]+", sample.lower()))
    spacy = find_spec("spacy")  # located, not imported: importing it takes seconds
    assert spacy and spacy.origin
    covered = {
        code: sum(words[word] for word in run_path(str(path))["STOP_WORDS"])
        for code in _LANGUAGES.split()
        if (path := Path(spacy.origin).parent / "lang" / code / "stop_words.py").exists()
    }
    best = max(covered, key=covered.__getitem__)
    return best if covered[best] > _FEWEST_FUNCTION_WORDS * words.total() else "xx"


def suggested_models(language: str) -> tuple[str, str, str]:
    """A name and a model that a laptop can train, and a larger one for a GPU."""
    return *_QUICK_MODELS.get(language, _MULTILINGUAL), _LARGER_MODELS.get(language, "FacebookAI/xlm-roberta-base")

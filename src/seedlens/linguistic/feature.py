"""The linguistic models' names, and a feature as plain data: which words carry it, and how they add up."""

from dataclasses import dataclass, field

BASIC = "LING-LR"
ENRICHED = "LING-LR-E"
AUTOMATIC = "LING-LR-A"
LINGUISTIC = (BASIC, ENRICHED, AUTOMATIC)
CONTROLS = ("chi-squared", "random")

DEFAULT_MAP = "linguistic"
PAPER_MAP = "linguistic-paper"
MAPS = (DEFAULT_MAP, PAPER_MAP)

WHOLE_TEXT = ("type_token_ratio", "word_length")  # the measures that no single word carries


@dataclass(frozen=True)
class Feature:
    """A word carries the feature if it meets every condition that is given."""

    name: str
    measure: str = "share"  # of the text's words; or the `mean` score of its carriers; or one of WHOLE_TEXT
    words: list[str] = field(default_factory=list)  # lower-case words and phrases
    lemmas: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)  # universal or language-specific parts of speech: any of them
    morphology: list[str] = field(default_factory=list)  # such as Tense=Past: all of them
    pattern: str | None = None  # matches the whole lower-case word
    scores: dict[str, float] = field(default_factory=dict)  # a lexicon, looked up by word and then by lemma
    note: str = ""  # for readers: its lexicon, or the words that suggested it

    @property
    def needs_tagger(self) -> bool:
        return bool(self.lemmas or self.tags or self.morphology)


@dataclass(frozen=True)
class Tagging:
    """How a text becomes tagged words."""

    language: str
    tagger: str | None  # an installed spaCy pipeline
    passive_auxiliary: str | None

"""What the corpus stage will produce, known before any job runs.

Rules depend on these hashes of prepared content and never on the corpus file, so that a new test text or a moved
file retrains nothing. It also brings a corpus's errors forward to the dry run.
"""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock

from seedlens.corpus.prepare import Corpus, prepare
from seedlens.corpus.scripts import has_unspaced_writing
from seedlens.corpus.splits import StoredOrder
from seedlens.pipeline.fingerprint import code_hash, confirm_hash, file_hash
from seedlens.pipeline.stored_split import stored_orders
from seedlens.settings.corpus import CorpusSettings
from seedlens.storage.atomic import write_text
from seedlens.storage.checksums import value_hash
from seedlens.storage.layout import Layout

_UNKNOWN = "unknown"


class PlannedCorpus(CorpusSettings):
    """All that a job needs to prepare the corpus as its run was planned."""

    orders: Path | None = None  # a file of the splits that an earlier release stored

    @classmethod
    def of(cls, settings: CorpusSettings, file: Path | None, layout: Layout, cache: Path) -> Self:
        """`file` is the corpus on this machine, which for an address is the download."""
        orders = None
        if stored := stored_orders(layout, cache):
            orders = cache.resolve() / f"orders-{value_hash(stored)[:32]}.json"
            write_text(orders, json.dumps(stored))
        planned = {"path": str(file), "checksum": None, "orders": orders}
        return cls.model_validate(settings.model_dump() | planned)

    def prepare(self) -> Corpus:
        stored = json.loads(self.orders.read_text()) if self.orders else []
        return prepare(self, [StoredOrder(*order) for order in stored])


@dataclass(frozen=True)
class Outline:
    training_hash: str
    split_hashes: dict[str, str]
    summary_hash: str
    rationale_hash: str
    texts: dict[str, int]
    longest_text: int  # in UTF-8, whose bytes go with tokens in any script as characters do not
    mean_text: int
    checksums: dict[str, str]  # of the files
    is_unspaced: bool = False  # in a script such as Chinese
    warning: str = ""
    classes: int = 2

    @classmethod
    def of(cls, corpus: Corpus, checksums: dict[str, str]) -> Self:
        texts = [row.text for rows in corpus.splits.values() for row in rows]
        lengths = [len(text.encode()) for text in texts]
        return cls(
            training_hash=value_hash(corpus.training_set()),
            split_hashes={split: value_hash(corpus.texts(split)) for split in corpus.splits},
            summary_hash=value_hash(corpus.summary()),
            rationale_hash=value_hash(corpus.rationales()),
            texts={split: len(rows) for split, rows in corpus.splits.items()},
            longest_text=max(lengths),
            mean_text=sum(lengths) // len(lengths),
            checksums=checksums,
            is_unspaced=has_unspaced_writing(texts),
            warning=corpus.warning(),
            classes=len({row.label for row in corpus.splits["train"]}),
        )

    @classmethod
    def assumed(cls, settings: CorpusSettings) -> Self:
        """For a corpus that is not downloaded yet: enough to list the jobs, and never used to run one."""
        texts = {"train": 8000, **dict.fromkeys(["validation", "test", *settings.out_of_domain], 1000)}
        return cls(
            training_hash=_UNKNOWN,
            split_hashes=dict.fromkeys(texts, _UNKNOWN),
            summary_hash=_UNKNOWN,
            rationale_hash=_UNKNOWN,
            texts=texts,
            longest_text=10_000,
            mean_text=3000,
            checksums={},
        )


def cached_outline(settings: PlannedCorpus, cache: Path) -> Outline:
    paths = {"corpus file": Path(settings.path), **settings.out_of_domain}
    files = {name: file_hash(path) for name, path in paths.items()}
    key = value_hash([files, settings.model_dump(), code_hash(Path(__file__))])
    path = cache / f"outline-{key[:32]}.json"
    with FileLock(cache / "outline.lock"):
        if not path.exists():
            write_text(path, json.dumps(asdict(Outline.of(settings.prepare(), files))))
    return Outline(**json.loads(path.read_text()))


def confirm(content: object, planned_hash: str) -> None:
    """Stop a job whose texts or lexicons are not those that the run was planned on."""
    confirm_hash(value_hash(content), planned_hash, "An input file")

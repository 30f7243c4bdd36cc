"""Which jobs are current, which can be restored from the store, and which must run. File times play no part."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from seedlens.pipeline.task import Task
from seedlens.storage.records import Record, Records
from seedlens.storage.store import Store

FORCED = "forced"
NOT_BUILT = "not built yet"
FOLLOWS = "after an earlier step"
_LONGEST_CHANGE = 70
_CONTENT_CHANGES = {
    "base_model": "the model changed",
    "training_set": "a train or validation text changed",
    "split_texts": "its texts changed",
    "corpus_summary": "the corpus changed",
    "rationales": "the test texts or their rationales changed",
    "feature_catalogue": "a feature or lexicon changed",
}


class State(Enum):
    CURRENT = auto()
    STORED = auto()
    TO_RUN = auto()


@dataclass(frozen=True)
class Verdict:
    task: Task
    state: State
    record: Record | None = None  # the one that it has or will have, unless it must run
    reason: str = ""
    damaged: Sequence[str] = ()  # its outputs that are not as it wrote them
    has_key: bool = True  # False until an earlier step has run, after which it may turn out to be stored


class Judge:
    """Gives each job its verdict. Jobs must come to it after those whose outputs they read."""

    def __init__(self, records: Records, found: Mapping[str, Record]) -> None:
        """`found` are finished jobs, by key, that have no record yet but whose outputs will be stored."""
        self._records = records
        self._store = Store(records)
        self._found = found
        self._contents: dict[str, str] = {}  # of each result that is known without running a job
        self._current: set[str] = set()

    def judge(self, task: Task, awaited: Sequence[str], forced: bool) -> Verdict:
        """`awaited` are the results that the task's settings were read from."""
        filed = self._records.of(task.output_names[0])
        missing, damaged = self._faults(filed, task)
        if forced:
            return Verdict(task, State.TO_RUN, reason=FORCED)
        is_known = self._contents.keys() >= set(task.input_names) and self._current.issuperset(awaited)
        if not is_known:
            reason = _why(task, filed, missing, damaged, FOLLOWS)
            return Verdict(task, State.TO_RUN, reason=reason, damaged=damaged, has_key=False)

        key = task.key(self._contents)
        reason = _why(task, filed, missing, damaged, "its inputs changed")
        if filed and filed.key == key and not missing and not damaged:
            wanted = task.record_from(filed, self._contents)
            is_filed = all(self._records.of(name) == wanted for name in task.output_names)
            if is_filed:
                return self._known(Verdict(task, State.CURRENT, wanted))
        stored = self._store.find(key) or self._found.get(key)
        if stored:
            return self._known(Verdict(task, State.STORED, task.record_from(stored, self._contents), reason, damaged))
        return Verdict(task, State.TO_RUN, reason=reason, damaged=damaged)

    def _known(self, verdict: Verdict) -> Verdict:
        assert verdict.record
        for output in verdict.record.outputs:
            self._contents[output.name] = output.content
            if self._records.is_whole(output):
                self._current.add(output.name)
        return verdict

    def _faults(self, filed: Record | None, task: Task) -> tuple[list[str], list[str]]:
        """The recorded outputs that are missing, and those that are damaged."""
        outputs = [output for output in filed.outputs if output.name in task.output_names] if filed else []
        faulty = [output.name for output in outputs if not self._records.is_whole(output)]
        missing = [name for name in faulty if not (self._records.layout.root / name).exists()]
        return missing, [name for name in faulty if name not in missing]


def _why(task: Task, filed: Record | None, missing: list[str], damaged: list[str], otherwise: str) -> str:
    if filed is None:
        return NOT_BUILT
    if damaged:
        return f"{damaged[0]} is damaged"
    if missing:
        return f"{missing[0]} is missing"
    if task.settings != filed.settings:
        return _CONTENT_CHANGES.get(task.script) or ", ".join(dict.fromkeys(_changes(filed.settings, task.settings)))
    if task.version != filed.version:
        return "its code changed"
    return otherwise


def _changes(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    changes = []
    for name in sorted(old.keys() | new.keys()):
        before = old.get(name, "its default")
        after = new.get(name, "its default")
        if isinstance(before, dict) and isinstance(after, dict):
            changes += _changes(before, after)
        elif before != after:
            change = f"{name} went from {before} to {after}"
            changes.append(change if len(change) < _LONGEST_CHANGE else f"{name} changed")
    return changes

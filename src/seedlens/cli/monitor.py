"""`seedlens monitor`: a CSV row for each text of a stream, and the alarm."""

import sys
from collections.abc import Iterator, Sequence
from itertools import batched
from pathlib import Path

import pandas as pd

from seedlens.api.monitor import Monitor, Reading
from seedlens.cli.texts import read_texts
from seedlens.drawing.terminal import printable
from seedlens.storage.tables import write_csv

_TEXTS_AT_ONCE = 1024


def watch(results: Path, source: Path, column: str, false_alarm_rate: float) -> bool:
    """Print a study's monitor's reading of each text in `source`, and return whether the alarm was raised."""
    blocks = _blocks_of_texts(source, column)
    monitor = Monitor.load(results, false_alarm_rate)
    count = 0
    for block in blocks:
        was_quiet = monitor.alarm is None
        _print_readings(monitor.observe(block), already_printed=count)
        count += len(block)
        alarm = monitor.alarm
        if was_quiet and alarm:
            print(f"Alarm after {alarm.after_texts} texts: decisions have become {alarm.toward}.", file=sys.stderr)
    if monitor.alarm is None:
        print(f"No drift in {count} texts, at a false-alarm rate of {false_alarm_rate:g}.", file=sys.stderr)
    return monitor.alarm is not None


def _blocks_of_texts(source: Path, column: str) -> Iterator[Sequence[str]]:
    """A file's texts, many at once. Standard input, given as `-`, comes line by line so that each is answered."""
    if str(source) == "-":
        return ([line] for line in sys.stdin if line.strip())
    return batched(read_texts(source, column), _TEXTS_AT_ONCE, strict=False)


def _print_readings(readings: list[Reading], already_printed: int) -> None:
    table = pd.DataFrame(readings).round(4)
    table.insert(0, "number", table.index + already_printed + 1)
    table["label"] = table["label"].map(printable)
    write_csv(sys.stdout, table, header=not already_printed)
    sys.stdout.flush()

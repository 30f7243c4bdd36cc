"""`seedlens monitor`: a CSV row for each text of a stream, and the alarm."""

import sys
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from seedlens.api.monitor import Monitor
from seedlens.cli.texts import read_texts
from seedlens.drawing.terminal import printable
from seedlens.storage.tables import write_csv

_TEXTS_AT_ONCE = 1024


def watch(results: Path, source: Path, column: str, false_alarm_rate: float) -> bool:
    """Whether the alarm was raised. Standard input, given as `-`, is answered line by line."""
    blocks: Iterator[list[str]] = ([line] for line in sys.stdin if line.strip())
    if str(source) != "-":
        texts = read_texts(source, column)
        blocks = (texts[start : start + _TEXTS_AT_ONCE] for start in range(0, len(texts), _TEXTS_AT_ONCE))
    monitor, count = Monitor.load(results, false_alarm_rate), 0
    for block in blocks:
        was_quiet = monitor.alarm is None
        table = pd.DataFrame(monitor.observe(block)).round(4)
        table.insert(0, "number", range(count + 1, count + 1 + len(table)))
        write_csv(sys.stdout, table.assign(label=table["label"].map(printable)), header=not count)
        sys.stdout.flush()
        count += len(table)
        if was_quiet and (alarm := monitor.alarm):
            print(f"Alarm after {alarm.after_texts} texts: decisions have become {alarm.toward}.", file=sys.stderr)
    if monitor.alarm is None:
        print(f"No drift in {count} texts, at a false-alarm rate of {false_alarm_rate:g}.", file=sys.stderr)
    return monitor.alarm is not None

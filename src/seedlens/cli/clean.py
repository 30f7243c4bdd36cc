"""`seedlens clean`: say what no current result uses, and delete it once the user agrees."""

import sys
from collections import Counter
from pathlib import Path

import typer

from seedlens.drawing.sizes import file_size
from seedlens.drawing.terminal import printable
from seedlens.pipeline.clean import Unused, find_unused
from seedlens.pipeline.lock import hold_study
from seedlens.pipeline.places import lock_file
from seedlens.pipeline.status import judged
from seedlens.pipeline.study_file import read_study


def clean_study(study_file: Path, agreed: bool) -> None:
    hold_study(lock_file(read_study(study_file).name).resolve())
    run = judged(study_file)
    unused = find_unused(run)
    folder = run.plan.layout.root
    if not unused.paths:
        print(f"Nothing to free: current results use all that {folder} stores.")
        return
    print(f"Cleaning would free {file_size(unused.size)} that no current result of {folder} uses:")
    print(printable("\n".join(_listed(unused))))
    if agreed or (
        sys.stdin.isatty() and typer.confirm("Delete them? Going back to those settings would cost them again")
    ):
        unused.delete()
        print(f"Freed {file_size(unused.size)}.")
    else:
        print("Nothing was deleted. To delete them, add --yes.")


def _listed(unused: Unused) -> list[str]:
    """A line for the models of each folder and recipe."""
    groups = Counter[tuple[str, str]]()
    for record in unused.models:
        recipe = ", ".join(f"{name} {value}" for name, value in record.settings["recipe"].items())
        groups[str(Path(record.outputs[0].name).parent), recipe] += 1
    lines = [
        f"  {count} trained model{'s' * (count > 1)} of {folder} ({recipe or 'an average'})"
        for (folder, recipe), count in sorted(groups.items())
    ]
    return [*lines, "  earlier explanations, tables and figures"]

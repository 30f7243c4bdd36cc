from pathlib import Path

import typer

from seedlens.models.checkpoint import copy_base


def main(source: str, revision: str, out: Path) -> None:
    copy_base(source, out, revision or None)


typer.run(main)

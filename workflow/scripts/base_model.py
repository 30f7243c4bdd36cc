from pathlib import Path

import typer

from seedlens.encoder.checkpoint import copy_base


def main(source: str, out: Path) -> None:
    copy_base(source, out)


typer.run(main)

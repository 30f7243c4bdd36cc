"""Give an averaged model the base of its seeds."""

from pathlib import Path

from seedlens.storage.store import link


def main(base: Path, out: Path) -> None:
    link(base, out)

"""Choose the texts that one model's and method's figures show."""

from pathlib import Path

from seedlens.analyses.concordant import equivalent_maps
from seedlens.analyses.stability.examples import choose_examples, write_examples
from seedlens.corpus.word_table import words_by_id
from seedlens.storage.files import Files


def main(explanations: Files, texts: Path, subsets: Path, out: Path) -> None:
    (maps,) = equivalent_maps(explanations, subsets)
    write_examples(out, choose_examples(maps.concordant(), words_by_id(texts), maps.seeds))

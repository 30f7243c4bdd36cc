from pathlib import Path

import typer

from seedlens.analyses.equivalent import equivalent_seeds
from seedlens.analyses.stability.examples import choose_examples, write_examples
from seedlens.corpus.word_table import words_by_id
from seedlens.explain.store import read_explanations
from seedlens.storage.layout import Layout


def main(results: Path, model: str, method: str) -> None:
    layout = Layout(results)
    seeds = equivalent_seeds(layout.table("subsets"), model)
    explained = read_explanations([layout.explanations(model, method, seed) for seed in seeds])
    texts = words_by_id(layout.explained)
    write_examples(layout.examples(model, method), choose_examples(explained, texts, seeds))


typer.run(main)

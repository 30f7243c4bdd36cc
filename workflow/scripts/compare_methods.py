"""Write how far the methods agree, how faithful they are, and how plausible."""

from pathlib import Path

from seedlens.analyses.concordant import equivalent_maps
from seedlens.analyses.methods.scores import read_scores
from seedlens.analyses.methods.tables import method_tables, read_marks
from seedlens.storage.files import Files
from seedlens.storage.tables import concatenate, write_tables


def main(explanations: Files, faithfulness: Files, texts: Path, rationales: Path, subsets: Path, out: Files) -> None:
    marks = read_marks(rationales, texts)
    parts = []
    for model in explanations.values("model"):
        by_method = equivalent_maps(explanations.where(model=model), subsets)
        scores = read_scores(faithfulness.where(model=model))
        parts.append(method_tables(model, by_method, scores, marks))
    write_tables(out, concatenate(parts))

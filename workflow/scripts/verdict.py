"""Write which method is recommended for each model."""

from pathlib import Path

from seedlens.analyses.equivalent import equivalent_seeds
from seedlens.analyses.methods.scores import read_scores
from seedlens.analyses.verdict.followed import write_followed
from seedlens.analyses.verdict.tables import beat_chance_on_test, class_verdict_table, followed_in, verdict_table
from seedlens.storage.files import Files
from seedlens.storage.tables import concatenate, read_table, with_key, write_tables


def main(
    faithfulness: Files,
    predictions: Files,
    subsets: Path,
    agreement: Path,
    methods: list[str],
    out: Files,
    followed: Path,
) -> None:
    parts = []
    by_model = {}
    for model in predictions.values("model"):
        stability = read_table(agreement, model=model, subset="equivalent").set_index("method")["pairwise_r"]
        learned = beat_chance_on_test(predictions.of_seeds(equivalent_seeds(subsets, model), model=model))
        judged = read_scores(faithfulness.where(model=model))
        verdict = verdict_table(methods, judged, stability, learned)
        parts.append(with_key({"verdict": verdict, "class_verdict": class_verdict_table(judged)}, model=model))
        by_model[model] = followed_in(verdict)
    write_tables(out, concatenate(parts))
    write_followed(followed, by_model)

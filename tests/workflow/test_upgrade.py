"""A study that seedlens 0.2.0 finished on Python 3.11 opens whole, and finishes without training anything."""

import base64
import json
import shutil

import numpy as np
import pandas as pd
import pytest
from project import Project, unpack_old_study

from seedlens import InputError, LinguisticExplainer, Monitor, Study
from seedlens.storage.parquet import read_details, read_parquet, write_parquet

COSTLY = {
    "search",
    "train",
    "train_varied",
    "average",
    "predict",
    "explain",
    "explain_varied",
    "mine",
    "key_sets",
    "tag",
}
# One text's intervals are now by Fisher's z, and accuracy is compared over all seeds.
REDEFINED = {
    "stability": ["split_half_low", "split_half_high", "pairwise_low", "pairwise_high"],
    "tradeoff": [name + end for name in ("accuracy", "accuracy_change") for end in ("", "_low", "_high")],
    "comparison": ["accuracy", "low", "high", "balanced_accuracy", "gap_closed", "gap_closed_low", "gap_closed_high"],
    "linguistic": ["gap_closed", "gap_closed_low", "gap_closed_high"],
    # Faithfulness is now averaged over classes and deletion too, and a missing key set is no size.
    "faithfulness": [name + end for name in ("value", "over_random", "over_single") for end in ("", "_low", "_high")],
    "complexity_agreement": ["same_size_share", "p"],
}


@pytest.fixture
def project(tmp_path):
    project = Project.create(tmp_path)
    unpack_old_study(tmp_path)
    return project


def weight_files(project):
    paths = [*project.results.glob("models/*/seed-*"), *project.results.glob("randomness/*/*/seed-*")]
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns, path.read_bytes()) for path in paths}


def everything_served(folder):
    study = Study.open(folder)
    text_id, text = next(study.texts()["text"].items())
    maps = study.maps(text_id, "bert")
    (found,) = study.explainer(2, "bert").explain(text)
    np.testing.assert_allclose(found.relevance, maps.iloc[2], atol=0.02 * np.nanmax(found.relevance))
    assert (study.models, study.seeds("bert"), study.seeds("mean")) == (["bert", "mean"], [0, 1, 2, 3], [0, 1])
    assert study.explain(text, "bert")[0].label == Monitor.load(folder).observe(text)[0].label == found.label
    assert LinguisticExplainer.load(study.layout.linguistic_model("LING-LR-A")).explain(text)
    return {name: study.table(name) for name in study.tables if name != "timing"}


@pytest.mark.filterwarnings("ignore:lrp is not vouched for")
def test_it_opens_needs_no_costly_job_and_by_the_papers_rule_keeps_its_results(project):
    before = weight_files(project)
    tables = everything_served(project.results)
    assert len(before) == 9 and len(tables) > 30
    assert not project.outdated().keys() & COSTLY and not (project.results / "records").exists()

    with (project.folder / "study.yaml").open("a") as study_file:
        study_file.write("\nequivalence: {rule: paper}\n")
    assert "The report is at" in project.run().stdout
    assert project.trainings() == [] and weight_files(project) == before
    assert {path.stat().st_mode for path in before} == {(project.results / "report.html").stat().st_mode}
    after = everything_served(project.results)
    for name, table in tables.items():
        if name != "shortcuts":  # which now sets each class against the rest
            kept = table.columns.drop(REDEFINED.get(name, []))
            pd.testing.assert_frame_equal(after[name][kept], table[kept], atol=1e-4, obj=name)
    assert after["shortcuts"].columns[:6].equals(tables["shortcuts"].columns)
    assert Study.open(project.results).table("timing").query("stage == 'train'")["jobs"].tolist() == [4]
    assert project.outdated() == {}

    header, *rows = (project.folder / "corpus.csv").read_text().splitlines()
    (project.folder / "corpus.csv").write_text("\n".join([header, *sorted(rows)]))
    shutil.rmtree(project.results / "corpus")  # so that only the store tells how it was split
    assert not project.outdated().keys() & COSTLY


def test_the_new_default_methods_are_added_to_its_maps_and_train_nothing(project):
    project.edit("study.yaml", "methods: lrp, ", "")
    jobs = project.outdated()
    assert jobs["explain_together"] == 6 and jobs.keys() & COSTLY == {"explain_varied", "mine"}


def test_without_snakemakes_folder_the_models_are_still_kept(project):
    before = {path: found[2] for path, found in weight_files(project).items()}
    shutil.rmtree(project.folder / ".snakemake")
    project.run("trained")
    assert project.trainings() == []
    assert {path: path.read_bytes() for path in before if "mean" not in path.parts}.items() <= before.items()


def test_a_setting_that_changed_with_the_upgrade_is_noticed_and_can_be_changed_back(project):
    before = weight_files(project)
    project.edit("study.yaml", "start_layer: 2", "start_layer: 1")
    assert project.outdated()["explain"] == 6
    project.edit("study.yaml", "epochs: 3", "epochs: 1")
    project.run("results/tiny/models/bert/seed-0.safetensors")
    assert len(project.trainings()) == 3  # two points of the search, then the seed
    project.edit("study.yaml", "epochs: 1", "epochs: 3")
    project.run("trained")
    assert len(project.trainings()) == 3
    assert [found[2] for found in weight_files(project).values()] == [found[2] for found in before.values()]


@pytest.mark.parametrize("change", ["text", "label"])
def test_models_that_an_unfinished_run_left_behind_are_not_adopted(project, change):
    """0.2.0 had written the changed training texts, and was stopped before it trained again."""
    path = project.results / "corpus/training.parquet"
    columns = read_parquet(path).to_pydict()
    old = f"{columns['text'][0]},{columns['label'][0]}"
    if change == "text":
        columns["text"][0] = f"pourquoi zut {columns['text'][0]}"
        shutil.rmtree(project.folder / ".snakemake")
    else:
        columns["label"][0] = columns["label"][1]
        name = base64.urlsafe_b64encode(b"results/tiny/corpus/training.parquet").decode()
        noted = project.folder / ".snakemake/metadata" / name
        noted.write_text(json.dumps(json.loads(noted.read_text()) | {"endtime": 2e9}))
    write_parquet(path, columns, read_details(path))
    project.edit("corpus.csv", old, f"{columns['text'][0]},{columns['label'][0]}")
    left_behind = (project.results / "models/bert/seed-0.safetensors").read_bytes()
    project.run("results/tiny/models/bert/seed-0.safetensors")
    assert len(project.trainings()) == 3
    assert left_behind in [stored.read_bytes() for stored in project.results.glob("store/*/0") if stored.is_file()]


def test_weights_that_were_cut_short_are_named(project):
    weights = project.results / "models/bert/seed-1.safetensors"
    weights.write_bytes(weights.read_bytes()[:-100])
    with pytest.raises(InputError, match=r"seed-1\.safetensors is damaged"):
        Study.open(project.results).explainer(1, "bert")
    assert project.outdated()["train"] == 1

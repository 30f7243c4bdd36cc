"""One real run, then what it wrote and what each change to it reruns."""

import asyncio
import contextlib
import os
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from project import NEWS, OPINION, Project, generated_rows, orders_of
from support import ROOT, write_csv
from transformers import pipeline
from warm import call_warm

import seedlens
from seedlens import Explainer, InputError, LinguisticExplainer, Monitor, Study
from seedlens.analyses.class_words.measuring import decisions_among
from seedlens.corpus.word_table import read_words
from seedlens.drawing.durations import duration
from seedlens.explain.store import read_explanations
from seedlens.explain.tokens import Way
from seedlens.pipeline.outdated import State
from seedlens.pipeline.status import describe, judged
from seedlens.storage.layout import FOLLOWED, Layout
from seedlens.storage.records import Records
from seedlens.storage.tables import read_table


def names(listed):
    return set(listed.split())


def figures(listed):
    return {f"figure_{kind}" for kind in listed.split()}


AFTER_FEATURES = names("enrich predict_linguistic explain_linguistic linguistic_accuracy map_agreement tradeoff")
AFTER_FEATURES |= figures("maps comparison coefficients tradeoff") | names("timing explorer latex report")
AFTER_EXPLAINING = AFTER_FEATURES | names("rounding correlation examples mine word_lists test_word_lists randomness")
AFTER_EXPLAINING |= names("consensus clusters per_text faithfulness compare_methods verdict controls control_maps")
AFTER_EXPLAINING |= names("comprehensiveness rounding_table class_maps class_words class_word_deletion answer")
AFTER_EXPLAINING |= figures("class_words agreement boxplots consensus clusters texts methods")
PAGES = names("answer report")
KEY_SETS = names("key_sets complexity recognizers monitor") | figures("complexity masking")
FIGURES = {rule for rule in AFTER_EXPLAINING | KEY_SETS if rule.startswith("figure_")} | {"figure_accuracy"}


def outdated(project):
    """As `Project.outdated`, without the seconds that a new process takes. It does not see edits to the tool."""
    with contextlib.chdir(project.folder):
        verdicts = judged(Path("study.yaml")).verdicts
    return Counter(job.rule.name for job, tasks in verdicts.items() if any(v.state is State.TO_RUN for v in tasks))


def status(project):
    with contextlib.chdir(project.folder):
        return " ".join(describe(Path("study.yaml")).split())


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("études et l'autre"))
    done = project.run()
    assert f"The verdict and the class words are at {project.results / 'answer.html'}\n" in done.stderr
    verdict, last = done.stdout.rsplit("\n\n", 1)
    assert verdict.startswith("Verdict for bert: Use attnlrp.\n")
    assert last == f"The report is at {project.results / 'report.html'}\n"
    return project


@pytest.fixture
def project(finished, tmp_path):
    return finished.copy(tmp_path / "moved")


def test_the_tables_have_their_public_columns(finished):
    for name, (rows, columns) in {
        "accuracy": (6, "model seed split accuracy"),
        "equivalence": (2, "model subset size min max epsilon z p"),
        "linguistic": (6, "model split features accuracy"),
        "stability": (10, "model method subset size text_id split_half_r pairwise_r snr uniform_p"),
    }.items():
        table = read_table(finished.results / f"tables/{name}.csv")
        assert len(table) >= rows
        assert table[columns.split()].notna().all(axis=None)


def test_colleagues_can_read_every_result(finished, tmp_path):
    Study.open(finished.results).export(0, tmp_path / "out")
    (tmp_path / "new").touch()
    written = [path for folder in (finished.results, tmp_path / "out") for path in folder.rglob("*") if path.is_file()]
    assert sum(path.suffix == ".safetensors" for path in written) >= 5
    assert {path.stat().st_mode for path in written} == {(tmp_path / "new").stat().st_mode}


def test_the_results_are_those_of_the_exported_models(finished, tmp_path):
    layout, maps = Layout(finished.results), []
    test, explained = read_words(layout.words("test")), read_words(layout.explained)
    seeds = read_table(layout.table("subsets"), subset="equivalent")["seed"]
    for seed in seeds:
        Study.open(layout.root).export(seed, out := tmp_path / str(seed))
        decisions = pipeline("text-classification", str(out))([text.text for text in test], truncation=True)
        accuracy = np.mean([found["label"] == text.label for found, text in zip(decisions, test, strict=True)])
        assert read_table(layout.table("accuracy"), split="test", seed=seed)["accuracy"].item() == accuracy > 0.8
        maps.append(
            [
                found.relevance
                for found in Explainer.from_pretrained(out).explain([t.text for t in explained], "attnlrp")
            ]
        )
        stored = read_explanations([layout.explanations("bert", "attnlrp", seed)])
        for text, expected in zip(stored, maps[-1], strict=True):
            np.testing.assert_allclose(text.maps[0], expected, atol=0.02 * np.nanmax(expected))

    stability = read_table(layout.table("stability"), subset="equivalent", method="attnlrp")
    stability = stability.set_index("text_id")["pairwise_r"]
    by_pair = {
        text.text_id: pd.DataFrame(of_text).T.corr().to_numpy() for text, *of_text in zip(explained, *maps, strict=True)
    }
    assert len(stability) >= 10
    for text_id, r in stability.items():
        assert r == pytest.approx(by_pair[text_id][np.triu_indices(len(seeds), 1)].mean(), abs=0.01)


def test_the_report(finished):
    tables, page = finished.results / "tables", (finished.results / "report.html").read_text(encoding="utf-8")
    assert all(
        f">{name}. " in page
        for name in ("Table 1", "Table 2", "Table 3", "Table 4", "Figure 1", "Figure 2", "Figure 3")
    )
    r = read_table(tables / "agreement.csv", subset="equivalent", method="attnlrp")["pairwise_r"].item()
    untrained_r = read_table(tables / "controls.csv", method="attnlrp")["untrained_r"].item()
    assert "Verdict for bert: Use attnlrp.</b>" in page and f"r = {r:.2f}, against {untrained_r:z.2f} for" in page
    assert "<b>concreteness</b>" in page and "{concreteness: download}" in page
    assert "or a shortcut?" in page and "<code>pense</code>" in page
    assert OPINION not in page and "&lt;i&gt;opinion" in page and str(finished.folder.parent) not in page
    assert f"'{NEWS}" in (tables / "corpus.csv").read_text()
    assert read_table(tables / "accuracy.csv", split="test")["truncated_share"].between(0.01, 0.99).all()
    times = [pd.read_csv(path, sep="\t")["s"].item() for path in finished.results.glob("benchmarks/train/bert/*")]
    median = read_table(tables / "timing.csv", stage="train")["median_seconds"].item()
    assert 0.3 * np.median(times) < median < np.median(times)  # Snakemake's time includes starting Python
    assert f"<td>{duration(median)}</td>" in page


def test_the_planted_words_lead_their_classes_and_matter_on_test_texts(finished):
    leading = read_table(finished.results / "tables/class_words.csv").query("low > 0.2")
    assert leading.groupby("label")["phrase"].agg(set).to_dict() == {NEWS: {"selon"}, OPINION: {"pense", "!"}}
    assert set(leading["method"]) == {"attnlrp"}
    checks = read_table(finished.results / "tables/class_word_deletion.csv", list="explanations")
    assert len(checks) == 2 and checks["lost"].mean() > 2 * abs(checks["control_lost"].mean())


def test_the_early_answer_comes_before_the_other_analyses_and_needs_none_of_them(finished, project):
    answer = finished.results / "answer.html"
    assert "Verdict for bert: Use attnlrp." in answer.read_text() and ">pense</bdi>" in answer.read_text()
    assert answer.stat().st_mtime < (finished.results / "monitor.json").stat().st_mtime
    shutil.rmtree(project.results)
    jobs = project.outdated("answer").keys()
    assert jobs >= {"verdict", "class_words"} and not jobs & (
        KEY_SETS | AFTER_FEATURES | names("tag mine faithfulness rounding")
    )


def test_a_study_is_run_from_a_notebook(project, monkeypatch, capsys):
    async def cell(*arguments, **options):
        return seedlens.run(*arguments, **options)

    monkeypatch.chdir(project.folder)
    monkeypatch.setenv("PYTHONPATH", str(project.folder / "tool" / "src"))
    project.configure(class_words={"seeds": 0})
    study = asyncio.run(cell("study.yaml", "answer", cores=1))
    said = capsys.readouterr().out
    assert "Jobs to run: other steps" in said and "Verdict for bert: Use attnlrp." in said
    assert study.table("class_words").empty and "class_words.seeds</code> is 0" in study.layout.answer.read_text()
    project.configure(corpus={"path": "absent.csv"})
    with pytest.raises(InputError, match=r"absent\.csv"):
        seedlens.run("study.yaml")


@pytest.mark.parametrize("name", ["LING-LR", "LING-LR-E", "LING-LR-A"])
def test_a_linguistic_model_gives_its_stored_results_on_new_text(finished, name):
    layout = Layout(finished.results)
    explainer, test = LinguisticExplainer.load(layout.linguistic_model(name)), read_words(layout.words("test"))
    found = dict(zip([text.text_id for text in test], explainer.explain(text.text for text in test), strict=True))
    accuracy = np.mean([found[text.text_id].label == text.label for text in test])
    assert read_table(layout.table("linguistic"), model=name, split="test")["accuracy"].item() == accuracy > 0.9
    for stored in read_explanations(
        [layout.linguistic_maps(name, "linguistic"), layout.explanations("bert", "lrp", 0)]
    ):
        np.testing.assert_allclose(stored.maps[0], found[stored.text_id].relevance, rtol=1e-5)


def test_another_test_set_changes_no_feature_or_coefficient(project):
    project.configure(enrichment={"method": "attnlrp"})  # or the verdict, which is on test texts, would choose it

    def models():
        return {path.name: path.read_bytes() for path in project.results.glob("linguistic/models/*")}

    before, lists = models(), read_table(project.results / "tables/word_lists.csv")
    rows = generated_rows(200, seed=0)
    for row in rows[161:]:
        row[:2] = f"vraiment {row[0]} ?", NEWS if row[1] == OPINION else OPINION
    write_csv(project.folder / "corpus.csv", rows[:-7])
    project.run("results/tiny/tables/linguistic.csv", "--forcerun", "fit_linguistic", "mine")
    assert read_table(project.results / "tables/linguistic.csv", split="test")["accuracy"].max() < 0.5
    assert len(before) == 5 and models() == before
    assert len(lists) and read_table(project.results / "tables/word_lists.csv").equals(lists)


def test_a_new_lexicon_or_feature_neither_tags_nor_trains_again(project):
    write_csv(project.folder / "norms.csv", [["Word", "Concreteness.Mean"], ["ville", 4]])
    project.configure(linguistic={"lexicons": {"concreteness": "norms.csv"}, "features": {"nouns": {"tags": ["NOUN"]}}})
    assert outdated(project).keys() == {"feature_catalogue", "features", "fit_linguistic"} | AFTER_FEATURES


def test_touching_or_moving_the_corpus_and_model_reruns_nothing(project):
    assert (project.folder / "corpus.csv").stat().st_size > 1e6
    os.utime((project.folder / "corpus.csv").rename(project.folder / "other.csv"))
    os.utime((project.folder / "model").rename(project.folder / "other") / "model.safetensors")
    project.configure(corpus={"path": "other.csv"}, models={"bert": "other"}, seeds=[2, 1, 0], device="cpu")
    assert outdated(project) == {}


def test_comments_and_reinstalling_rerun_nothing(project):
    project.edit("study.yaml", "name:", "# A comment.\nname:")
    project.edit("tool/src/seedlens/models/network.py", '"""The user', '# A comment.\n\n"""A user')
    project.edit("tool/workflow/rules/models.smk", "rule train:", "# A comment.\nrule train:")
    for path in (project.folder / "tool").rglob("*"):
        os.utime(path)
    shutil.rmtree(project.results / "benchmarks")
    assert project.outdated() == {}


def test_more_seeds_and_a_new_out_of_domain_file_keep_the_trained_models(project):
    def written():
        return {path: path.stat().st_mtime_ns for path in project.results.glob("[mek]*/**/seed-[012].*")}

    before = written()
    write_csv(project.folder / "web.csv", generated_rows(30, seed=1))
    corpus = {"out_of_domain": {"web": "web.csv"}}
    project.configure(corpus=corpus)
    jobs = outdated(project)
    assert jobs["predict"] == 3 and not {"train", "explain"} & jobs.keys()
    project.configure(corpus=corpus, seeds=4)
    assert outdated(project)["train"] == 1

    project.run("results/tiny/tables/complexity.csv", "explained")
    assert len(before) == 15 and written() == before
    assert read_table(project.results / "tables/accuracy.csv", split="web")["seed"].tolist() == [0, 1, 2, 3]
    assert not outdated(project).keys() & names("train predict explain key_sets complexity")


@pytest.mark.parametrize(
    ("change", "methods"),
    [({"start_layer": 0}, 1), ({"contrast": False}, 1), ({"texts": 5}, 2), ({"methods": ["lrp", "lrp-broadcast"]}, 1)],
)
def test_explain_settings_train_nothing(project, change, methods):
    project.configure(explain=change)
    jobs = outdated(project)
    assert jobs["explain"] == 3 * methods and jobs.keys() <= names("sample explain") | AFTER_EXPLAINING | KEY_SETS


def test_methods_that_share_a_job_are_still_outdated_one_by_one(project):
    layout = Layout(project.results)
    records = Records(layout)
    attnlrp, cp_lrp = (layout.explanations("bert", method, 0) for method in ("attnlrp", "cp-lrp"))
    before = attnlrp.read_bytes(), records.of(layout.name_of(attnlrp))
    project.configure(explain={"methods": ["attnlrp", "cp-lrp", "gradient-norm"]})
    assert outdated(project)["explain_together"] == 3 and "explain" not in outdated(project)
    project.run("explained")
    # A record holds the time that its result took, and so would show that it was made again.
    assert (attnlrp.read_bytes(), records.of(layout.name_of(attnlrp))) == before
    text = read_words(layout.explained)[0]
    (expected,) = Study.open(layout.root).explainer(0).explain(text.text, "cp-lrp")
    np.testing.assert_allclose(next(read_explanations([cp_lrp])).maps[0], expected.relevance, atol=1e-5)

    cp_lrp.unlink()
    assert "explain_together" not in outdated(project)
    project.configure(explain={"methods": ["cp-lrp"]})
    assert "explain" not in outdated(project)


def test_mining_takes_over_the_class_maps_and_gives_what_it_would_alone(finished):
    layout = Layout(finished.results)
    texts = [text.text for text in read_words(layout.mined)]
    mined = list(read_explanations([layout.mined_explanations("bert", FOLLOWED, 1)]))
    for stored, expected in zip(mined, Study.open(layout.root).explainer(1).explain(texts, "attnlrp"), strict=True):
        assert stored.labels[0] == expected.label
        np.testing.assert_allclose(stored.maps[0], expected.relevance, atol=1e-4)
    class_maps = layout.class_maps("bert", FOLLOWED, 1)
    assert len(decisions_among(class_maps, Way("attnlrp", 0, contrast=True))) == len(mined)
    assert not decisions_among(class_maps, Way("attnlrp", 0, contrast=False))
    assert {order.reusable for order in orders_of(finished.folder)} >= {layout.name_of(class_maps)}


def test_a_new_verdict_for_the_same_method_mines_nothing_again(project):
    verdict = (project.results / "tables/verdict.csv").read_bytes()
    project.configure(faithfulness={"texts": 11})
    project.run("results/tiny/tables/word_lists.csv")
    assert (project.results / "tables/verdict.csv").read_bytes() != verdict
    assert ["were in the store" in log.read_text() for log in project.results.glob("logs/mine/*/*/*")] == [True] * 3


def test_without_faithfulness_nothing_is_recommended_and_calls_say_so(project):
    project.configure(faithfulness={"seeds": 0})
    project.run("results/tiny/tables/verdict.csv")
    study = Study.open(project.results)
    assert study.recommended_method() is None
    assert study.table("verdict").query("followed")[["method", "recommended"]].to_numpy().tolist() == [["lrp", False]]
    text_id = study.texts().index[0]
    with pytest.warns(UserWarning, match="lrp is not vouched for"):
        assert study.maps(text_id).equals(study.maps(text_id, method="lrp"))
    shown = call_warm(project.folder, ROOT / "src", "seedlens", "explain", project.results, "je pense").stderr
    assert shown.count("Warning: lrp is not vouched for") == 1


def test_another_learning_rate_retrains_every_seed(project):
    project.configure(training={"learning_rate": 2e-3})
    assert outdated(project)["train"] == 3
    assert "train 0 of 3 done 3 to run (learning_rate went from 0.001 to 0.002)" in status(project)


def test_another_entry_or_the_sources_of_randomness_reuse_the_trained_models(project):
    assert "up to date" in status(project)
    frozen = {"source": "model", "seeds": 4, "training": {"frozen_layers": 2}}
    project.configure(models={"frozen": frozen, "mean": {"average": "frozen"}}, randomness={"seeds": 3})
    jobs = outdated(project)
    assert [jobs[rule] for rule in ("train", "average", "train_varied", "explain")] == [4, 2, 6, 12]


@pytest.mark.parametrize(("row", "trainings"), [(1, 3), (200, 0)])
def test_a_changed_text_retrains_only_if_it_is_trained_on(project, row, trainings):
    rows = generated_rows(200, seed=0)
    rows[row][0] += " encore"
    write_csv(project.folder / "corpus.csv", rows)
    jobs = outdated(project)
    assert (jobs.get("train", 0), jobs["predict"], jobs["explain"]) == (trainings, 3, 6)


def test_other_weights_in_the_model_folder_retrain_every_seed(project):
    weights = project.folder / "model" / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-4] + bytes(4))
    assert outdated(project)["train"] == 3


@pytest.mark.parametrize(
    ("file", "old", "new", "rules"),
    [
        ("stats/clusters.py", "1999", "999", names("clusters figure_clusters latex report")),
        ("analyses/stability/figures.py", "= 60", "= 50", figures("agreement boxplots maps comparison") | PAGES),
        ("report/templates/style.css", "16px", "17px", PAGES),
        ("explain/methods/lrp.py", "signed=", "revision=99, signed=", {"explain"} | AFTER_EXPLAINING),
        ("pipeline/revisions.py", "monitor=", "monitor=90+", names("monitor latex report")),
    ],
)
def test_a_change_of_cheap_code_or_of_a_revision_reruns_its_stage_and_what_follows(project, file, old, new, rules):
    project.edit(f"tool/src/seedlens/{file}", old, new)
    assert project.outdated().keys() == rules


def test_no_edit_of_code_reruns_a_costly_job_until_its_revision_is_raised(project):
    for path in [*project.folder.glob("tool/src/**/*.py"), *project.folder.glob("tool/workflow/scripts/*.py")]:
        path.write_text(f"{path.read_text()}\nREWORDED = 'a message'\n")
    jobs = project.outdated()
    assert "report" in jobs
    assert not jobs.keys() & names("base_model train predict explain rounding key_sets tag recognizers monitor")
    project.edit("tool/src/seedlens/pipeline/revisions.py", "train=", "train=90+")
    assert project.outdated()["train"] == 3


def test_a_new_setting_outdates_nothing_costly_until_it_is_used(project):
    for file in ("settings/models.py", "training/recipe.py"):
        project.edit(
            f"tool/src/seedlens/{file}", "    frozen_layers: int", "    novelty: float = 0\n    frozen_layers: int"
        )
    project.configure(training={"novelty": 0})
    assert not project.outdated().keys() & names("train predict explain key_sets")
    project.configure(training={"novelty": 0.1})
    assert "novelty went from its default to 0.1" in project.status()


def test_a_copy_needs_neither_hidden_files_nor_snakemakes_folder(project):
    shutil.rmtree(project.folder / ".snakemake")
    for hidden in list(project.results.rglob(".*")):
        hidden.unlink()
    assert outdated(project) == {}
    project.configure(training={"epochs": 1})
    assert outdated(project)["train"] == 3
    assert "--touch does nothing" in project.run("--forceall", "--touch").stderr
    assert outdated(project)["train"] == 3


def test_a_removed_seed_method_or_analysis_is_not_served(project):
    shutil.copytree(project.results / "explanations/bert/lrp", project.results / "explanations/bert/rollout")
    project.configure(seeds=[0, 2], complexity={"texts": 0})
    project.run("explained")
    study = Study.open(project.results)
    text_id = study.texts().index[0]
    assert study.seeds() == study.maps(text_id, method="lrp").index.get_level_values("seed").tolist() == [0, 2]
    for call, message in [
        (lambda: study.explainer(1), "There is no seed 1"),
        (lambda: study.maps(text_id, method="rollout"), "There is no method 'rollout'"),
        (lambda: study.table("recognizers"), "There is no table 'recognizers'"),
        (lambda: Monitor.load(project.results), "holds no monitor"),
        (lambda: study.table("agreement"), "did not finish"),  # it still counts seed 1
    ]:
        with pytest.raises(InputError, match=message):
            call()


def test_old_relevances_are_not_served_under_new_words(project):
    study = Study.open(project.results)
    text_id = study.texts().index[0]
    project.configure(language="xx")
    project.run("results/tiny/corpus/explained.parquet")
    assert text_id in study.texts().index
    with pytest.raises(InputError, match="did not finish"):
        study.maps(text_id, method="lrp")


READERS = {
    "tables/subsets.csv": lambda study: study.explain("je pense"),
    "models/bert/seed-1.safetensors": lambda study: study.explainer(1),
    "explanations/bert/attnlrp/seed-2.parquet": lambda study: study.maps(study.texts().index[0]),
    "linguistic/models/LING-LR.json": lambda study: LinguisticExplainer.load(study.layout.linguistic_model("LING-LR")),
    "monitor.json": lambda study: Monitor.load(study.layout.root),
}


@pytest.mark.parametrize("is_cut", [True, False])
def test_a_damaged_result_is_named_and_then_restored(project, is_cut):
    whole = {name: (project.results / name).read_bytes() for name in READERS}

    def damage(name):
        middle = len(whole[name]) // 2
        (project.results / name).write_bytes(
            whole[name][:middle] + (b"" if is_cut else b"\7" + whole[name][middle + 1 :])
        )

    for name, read in READERS.items():
        damage(name)
        with pytest.raises(InputError, match=f"{name} is damaged"):
            read(Study.open(project.results))
        (project.results / name).write_bytes(whole[name])

    for name in READERS:
        damage(name)
    shown = project.run().stderr
    assert all(f"{name} is damaged" in shown for name in READERS) and "Jobs to run" not in shown
    assert {name: (project.results / name).read_bytes() for name in READERS} == whole


def test_deleted_results_come_back_without_a_job(project, finished):
    for folder in ("models", "tables", "explanations"):
        shutil.rmtree(project.results / folder)
    with pytest.raises(InputError, match=r"is missing\. Run"):
        Study.open(project.results).explainer(0)
    assert "need only be restored" in status(project)
    assert "Jobs to run" not in project.run().stderr
    assert project.tables() == finished.tables()
    assert Study.open(project.results).explain("je pense")[0].seeds == [0, 1, 2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--seed", 7], "seeds are: 0, 1, 2"),
        (["--seed", 0, "--model", "x"], "models are: bert"),
        (["--seed", 0], "not empty"),
    ],
)
def test_export_refusals(finished, options, message):
    assert message in finished.call("seedlens", "export", finished.results, *options, "--out", "model", status=2).stderr

"""One study that asks for everything: its tables, its commands, and its report in a browser."""

import base64
import io
import json
import re
import shutil
import zipfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from browser import DESKTOP, chromium, cut_off, is_in_view, watched_page
from matplotlib.image import imread
from playwright.sync_api import expect
from project import NEWS, OPINION, Project, generated_rows, orders_of
from sklearn.metrics import average_precision_score
from support import ROOT, write_csv
from typesetting import compile_latex
from warm import call_warm

from seedlens import InputError, Monitor, Study
from seedlens.pipeline.job import run_script
from seedlens.storage.checksums import files_in
from seedlens.storage.layout import Layout
from seedlens.storage.records import Records
from seedlens.storage.store import link

THIRD = '"></script><img src=x onerror=alert(1)>'
OWN_METHOD = "def explain(model, ids, target):\n    return model.embed(ids).norm(dim=-1)\n"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("every"))
    rows = [["text", "label", "split", "Rationale"]]
    for i, (text, label, split, _) in enumerate(generated_rows(300, seed=0)[1:]):
        if i % 3 == 2:
            text, label = f"pourquoi {text.replace('je pense !', '').replace('selon', '')} ? {THIRD}", THIRD
        rows.append([text, label, split, json.dumps(["pense", "selon", "pourquoi"])])
    write_csv(project.folder / "corpus.csv", rows)
    (project.folder / "norm.py").write_text(OWN_METHOD)
    project.configure(
        language="xx",
        seeds=4,
        models={
            "broken": {
                "source": "model",
                "seeds": 1,
                "training": {"learning_rate": 0.999, "epochs": 1},
            },
            "mean": {"average": "bert", "group": 2},
        },
        explain={"texts": 30, "methods": ["norm", "lrp"], "custom": {"norm": "norm.py"}},
        enrichment={"seeds": 1},
        class_words={"seeds": 2, "texts": 60},
        faithfulness={"seeds": 1},
        randomness={"seeds": 2},
        planted={"seeds": 1},
    )
    project.run()
    return project


@pytest.fixture(scope="module")
def study(project):
    return Study.open(project.results)


def test_the_new_tables_have_their_public_columns_and_labels_come_back_unchanged(study):
    key_sets = study.table("complexity")[["model", "seed", "text_id", "label", "key_set_size", "label_after"]]
    assert len(key_sets) == 7 * 30 and set(key_sets["label"]) == {NEWS, OPINION, THIRD}
    assert (key_sets["key_set_size"].isna() == (key_sets["label_after"] == "")).all()
    assert study.table("consensus")[["model", "method", "text_id", "seeds_needed"]].notna().mean().min() > 0.9
    assert (study.models, study.seeds("mean"), study.equivalent_seeds("broken")) == (
        ["bert", "broken", "mean"],
        [0, 1],
        [],
    )
    assert {path.stem for path in study.layout.tables.glob("latex/*.tex")} == set(study.tables)
    assert r"\textless{}i\textgreater{}opinion" in study.layout.latex_table("corpus").read_text()


def test_stored_key_sets_and_consensus_are_those_of_the_python_interface(study):
    texts, stored = study.texts()["text"], study.table("complexity").query("model == 'bert' and seed == 2")
    found = study.explainer(2, "bert").key_sets(texts[stored["text_id"]])
    assert [len(key_set.spans) for key_set in found] == stored["key_set_size"].fillna(0).tolist()

    words = study.table("consensus_words").query("model == 'bert' and method == 'lrp'")
    text_id = words["text_id"].iloc[0]
    maps = study.maps(text_id, "bert").loc[study.equivalent_seeds("bert")].dropna(axis=1)
    expected = maps.div(maps.abs().max(axis=1), axis=0).mean()
    words = words[words["text_id"] == text_id]
    assert words["word"].tolist() == expected.index.tolist()
    np.testing.assert_allclose(words["mean"], expected, atol=1e-4)
    (consensus,) = study.explain(texts[text_id], "bert")
    assert consensus.unanimous and np.allclose(consensus.relevance[: len(expected)], expected, atol=0.02)


def test_methods_are_compared_with_each_other_with_masking_and_with_rationales(study):
    seeds, by_text, precisions = study.equivalent_seeds("bert"), [], []
    for text_id in study.texts().index:
        lrp, norm = (study.maps(text_id, "bert", method).loc[seeds].dropna(axis=1) for method in ("lrp", "norm"))
        if lrp.index.get_level_values("label").nunique() == 1:
            by_text.append(np.diag(np.corrcoef(lrp, norm)[: len(seeds), len(seeds) :]))
            if (marked := lrp.columns.isin(["pense", "selon", "pourquoi"])).any():
                precisions.append([average_precision_score(marked, row) for row in lrp.to_numpy()])
    plausibility = study.table("plausibility").set_index(["model", "method", "kind", "measure"])["value"]
    assert plausibility["bert", "lrp", "single", "average_precision"] == pytest.approx(np.mean(precisions))
    assert study.table("method_agreement").query("model == 'bert'")["r"].item() == pytest.approx(np.mean(by_text))
    for name, measure in (("faithfulness", "comprehensiveness"), ("plausibility", "average_precision")):
        scores = study.table(name).query(f"model == 'bert' and measure == {measure!r}").set_index(["method", "kind"])
        assert scores["over_random"]["lrp", "consensus"] > 0.03
    sources = study.table("randomness").set_index("source")["pairwise_r"]
    # A head that is fitted first does not depend on its initial values.
    assert sources["head"] == pytest.approx(1) and sources["order"] < 0.999
    assert study.table("tradeoff").query("kind == 'single'")["model"].tolist() == ["bert", "mean"]


def test_the_verdict_is_the_faithfulness_table_s_and_is_followed(project, study):
    verdict = study.table("verdict").set_index(["model", "method"])
    by_class = study.table("class_faithfulness").query("kind == 'single' and measure == 'comprehensiveness'")
    expected = by_class.query("model == 'bert' and method == 'lrp'")["over_random"]
    assert len(expected) == 3 * 2 and verdict["over_random"]["bert", "lrp"] == pytest.approx(expected.mean())
    # `norm` is the first method, which jobs would follow if they did not wait for the verdict.
    assert [study.recommended_method(model) for model in ("bert", "broken")] == ["lrp", None]
    records = Records(Layout(project.results))
    following = [name for name in records.names() if "@verdict" in name and "/bert/" in name]
    assert len(following) == 1 + 3 + 2  # mined, varied, and class maps
    assert {records.of(name).settings["method"] for name in following} == {"lrp"}
    assert study.table("per_text").query("model == 'bert'")["method"].unique().tolist() == ["lrp"]
    assert "broken: No method is recommended" in study.layout.verdict.read_text()
    with pytest.warns(UserWarning, match="stands in for your own method norm"):
        study.explainer(0, "broken").explain("je pense")


def test_each_of_three_classes_is_led_by_its_marker(study):
    leading = study.table("class_words").query("model == 'bert'").groupby("label")["phrase"].first()
    # A class has several words of its own, and which of them a model takes up depends on rounding.
    markers = {NEWS: "selon", OPINION: "je pense !", THIRD: f"pourquoi ? {THIRD}"}
    for label, own in markers.items():
        assert set(re.findall(r"\w\w+|[!?]", leading[label])) & set(re.findall(r"\w\w+|[!?]", own))
    assert "broken" not in study.table("class_words")["model"].tolist()


def test_the_controls_expose_a_method_that_ignores_the_decision(study):
    controls = (
        study.table("controls").query("model == 'bert'").set_index("method")[["untrained_r", "randomised_head_r"]]
    )
    assert controls.loc["norm"].tolist() == pytest.approx([1, 1]) and controls.loc["lrp"].max() < 0.9
    assert "Agreement between seeds is no evidence for" in study.layout.verdict.read_text()


def test_shortcuts_are_planted_for_each_model_that_is_trained(study):
    planted = study.table("planted")
    assert len(planted) == 2 * 2 * 3 and not planted.query("model == 'broken'")["learned"].any()
    assert (planted["precision"].notna() == planted["learned"]).all()
    assert "mean is an average and is not trained itself" in study.layout.report.read_text()


def test_models_are_compared_over_all_their_seeds(study):
    means = study.table("accuracy").query("split == 'test'").groupby("model")[["accuracy", "macro_f1"]].mean()
    differences = study.table("model_differences")
    expected = [means[row.metric][row.model] - means[row.metric][row.other_model] for row in differences.itertuples()]
    assert len(differences) == 6 and differences["difference"].tolist() == pytest.approx(expected)
    assert "Is one model more accurate than another?" in study.layout.report.read_text()


def with_only_its_inputs(order, folder):
    """Do a job again in a folder that holds nothing else, and give the outputs that differ from the study's."""
    records = Records(Layout(Path(order.results)))
    task = order.task
    inputs = [*task.input_names, *filter(None, [order.reusable])]
    outputs = [*one.output_names for one in order.tasks]
    for name in inputs + outputs:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    for name in inputs:
        link(records.layout.root / name, folder / name)
    efforts = {name: records.of(name).effort for name in task.input_names}
    run_script(replace(order, results=str(folder)), 1, records.of(task.output_names[0]).key, efforts)
    written = {path for path in folder.rglob("*") if path.is_file()}
    assert written == {*files_in(folder / name) for name in inputs + outputs} | {
        *(folder / name).glob(".*") for name in inputs + outputs
    }
    dated = (".pdf", ".svg")
    return [
        name
        for name in outputs
        if not name.endswith(dated) and not records.of(name).output(name).is_at(folder / name, records.checksums)
    ]


def test_each_script_reads_only_what_its_rule_declares(project, tmp_path):
    orders = orders_of(project.folder)
    by_script = {order.task.script: order for order in orders}
    unused = {path.stem for path in ROOT.glob("workflow/scripts/*.py")} - by_script.keys()
    assert unused == {"search", "search_winner", "import_checkpoint"}  # this study has no search or checkpoints
    for number, order in enumerate(by_script.values()):
        assert with_only_its_inputs(order, tmp_path / str(number)) == []

    # That check itself fails for a script that finds a table on its own.
    order = by_script["machines"]
    source = Path(order.scripts, "machines.py").read_text()
    (tmp_path / "machines.py").write_text(f"{source}    out.with_name('subsets.csv').read_text()\n")
    with pytest.raises(FileNotFoundError, match="subsets"):
        with_only_its_inputs(replace(order, scripts=str(tmp_path)), tmp_path / "nosy")


def test_editing_a_users_method_reruns_only_its_explanations(project, tmp_path):
    project = project.copy(tmp_path / "copy")
    project.edit("norm.py", "dim=-1", "1, dim=-1")
    jobs = project.outdated()
    assert jobs["explain"] == 7 and not {"train", "train_varied", "train_planted", "key_sets"} & jobs.keys()


def test_the_monitor_predicts_as_its_model_and_rings_only_on_a_shift(project, study, tmp_path):
    monitor, texts = Monitor.load(project.results), study.texts()["text"].tolist()
    readings = monitor.observe(texts)
    assert [r.label for r in readings] == [e.label for e in study.explainer(monitor.seed, "bert").explain(texts)]
    assert monitor.alarm is None
    simplest = texts[np.argmin(json.loads(study.layout.monitor.read_text())["reference"])]
    (tmp_path / "stream.txt").write_text("\n".join(texts + [simplest] * 100))
    result = call_warm(
        tmp_path, ROOT / "src", "seedlens", "monitor", project.results, "stream.txt", "--fail-on-alarm", status=1
    )
    rows = pd.read_csv(io.StringIO(result.stdout))
    assert 30 < (first := rows["number"][rows["alarm"]].min()) < 130
    assert f"Alarm after {first} texts: decisions have become simpler." in result.stderr

    replaced = shutil.copytree(project.results, tmp_path / "results") / "models" / "bert"
    shutil.copy(replaced / f"seed-{(monitor.seed + 1) % 4}.safetensors", replaced / f"seed-{monitor.seed}.safetensors")
    with pytest.raises(InputError, match="is damaged"):
        Monitor.load(tmp_path / "results")


def test_explain_gives_the_consensus_of_a_results_folder(project, study):
    explain = partial(call_warm, project.folder, ROOT / "src", "seedlens", "explain", project.results)
    assert "Its models are: bert, broken, mean" in explain("a", status=2).stderr
    shown = explain("le je pense ! vote", "--model", "bert").stdout
    assert shown.startswith(OPINION) and f"by all {len(study.equivalent_seeds('bert'))} models" in shown


def test_snakemakes_own_report_has_the_figures_and_their_captions(project):
    project.run("--report", "snakemake.zip")
    with zipfile.ZipFile(project.folder / "snakemake.zip") as archive:
        assert any(name.endswith("tradeoff.png") for name in archive.namelist())
        assert "The top right is best" in archive.read("snakemake/report.html").decode()


@pytest.fixture(scope="module")
def opened(project):
    with chromium() as browser, watched_page(browser, project.results / "report.html") as page:
        yield page


@pytest.fixture
def page(opened):
    """The report, with the explorer as it opens. Loading it anew for each test would take seconds."""
    opened.set_viewport_size(DESKTOP)
    opened.evaluate("location.hash = '#explorer?'")
    return opened


def test_the_first_screen_answers_the_four_questions_which_the_chapters_follow(page, study):
    page.evaluate("scrollTo(0, 0)")
    answer = page.locator(".answer").first
    assert is_in_view(answer)
    questions = ["Did my models learn?", "Which explanation can I trust?", "What drives each class?"]
    questions.append("What do I write in my paper?")
    assert answer.locator("dt").all_inner_texts() == [*questions, "What next?"]
    assert [title[3:] for title in page.locator("h2").all_inner_texts() if title[0].isdigit()] == questions
    leading = study.table("class_words").query("model == 'bert'").groupby("label")["phrase"].first()
    assert all(f"{label}: {phrase}" in answer.inner_text() for label, phrase in leading.items())
    assert page.locator("img:not([src^='data:']), i:text-is('opinion')").count() == 0
    assert page.locator("script").count() == 3


def test_the_navigation_stays_in_view_and_a_link_unfolds_its_section(page):
    section = page.locator("#controls-mean")
    assert not section.is_visible()
    page.evaluate("location.hash = '#controls-mean'")
    expect(section.locator("table")).to_be_in_viewport()
    assert is_in_view(page.locator("nav")) and is_in_view(section.locator("summary"))
    expect(page.locator("nav [aria-current]")).to_have_text("2 Trust")
    assert (
        "Head: A model" not in page.inner_text("#accuracy-bert") and "Head" in section.locator("dt").all_inner_texts()
    )
    ids = page.evaluate("[...document.querySelectorAll('[id]')].map((found) => found.id)")
    links = page.evaluate("[...document.links].map((link) => link.getAttribute('href'))")
    assert len(set(ids)) == len(ids)
    assert {link[1:].partition("?")[0] for link in links if link.startswith("#")} <= set(ids)


def test_a_class_word_leads_to_the_texts_that_hold_it(page, study):
    phrase = page.locator("#class-words-bert .phrase", has=page.locator("summary bdi", has_text="pense")).first
    phrase.locator("summary").click()
    words = phrase.locator("summary bdi").inner_text()
    assert phrase.locator("mark").all_inner_texts() == [words] * 3
    phrase.locator("a").click()
    expect(page.locator("#explorer-list option")).to_have_count(sum(words in text for text in study.texts()["text"]))
    assert is_in_view(page.locator("#explorer-list"))
    assert page.locator("#explorer-view .panel").first.locator("mark").all_inner_texts() == words.split()


def test_the_explorer_has_the_studys_figures(page, study):
    options = page.locator("#explorer-list option")
    stability = study.table("stability").query("model == 'bert' and method == 'lrp' and subset == 'equivalent'")
    expect(options).to_have_count(30)
    text_id = stability.nsmallest(1, "pairwise_r")["text_id"].item()
    assert f"Text {text_id} " in page.inner_text("#explorer-view")
    maps = study.maps(text_id, "bert").loc[study.equivalent_seeds("bert")]
    second = maps.div(maps.abs().max(axis=1), axis=0).iloc[:, 1]
    page.hover("#explorer-view [data-word='1']")
    expected = f"“{second.name}”: {second.mean():.2f}, from {second.min():.2f} to {second.max():.2f}"
    assert page.inner_text(".readout") == f"{expected} over {len(maps)} models"

    page.select_option("#explorer-label", THIRD)
    assert f"is labelled {THIRD}" in page.inner_text("#explorer-view")
    page.select_option("#explorer-label", "")
    page.select_option("#explorer-model", "broken")
    shown = page.inner_text("#explorer-view")
    assert "Consensus by norm (not vouched for)" in shown and "No seed counts as equivalent" in shown
    page.select_option("#explorer-outcome", "wrong")
    assert options.count() == 20


def test_figures_and_tables_are_saved_from_the_page(page, study, tmp_path):
    def saved(place, title):
        with page.expect_download() as download:
            page.locator(f"{place} .save").get_by_text(title, exact=True).first.click()
        download.value.save_as(path := tmp_path / download.value.suggested_filename)
        return path

    page.evaluate("location.hash = '#class-words-figure-bert'")
    pdf, png, csv = (saved("#class-words-figure-bert", title) for title in ("PDF", "PNG", "CSV"))
    assert pdf.read_bytes() == (study.layout.root / "figures" / pdf.name).read_bytes()
    pixels = imread(png)
    assert pixels.shape[1] == 7 * 300 and 0.005 < np.mean(pixels[..., 0] < 0.5) < 0.2
    table, stored = pd.read_csv(csv), study.table("class_words").query("model == 'bert'")
    assert table["Class"].tolist() == stored["label"].replace(NEWS, f"'{NEWS}").tolist()
    ends = table[["Relevance", "Relevance, low", "Relevance, high"]]
    np.testing.assert_allclose(ends, stored[["relevance", "low", "high"]], atol=0.0051)
    assert r"\textless{}i\textgreater{}opinion" in saved("#class-words-figure-bert", "LaTeX").read_text()
    paragraph = saved("#paragraph", "text").read_text()
    assert paragraph.strip() == page.inner_text("#paragraph blockquote") and "with 4 random seeds" in paragraph
    assert "Chefer et al. (2021)" in paragraph and "Chefer, H." in page.inner_text("#paragraph")
    assert page.locator("table").count() == page.locator("a[download$='.csv']").count()


def test_all_latex_of_the_page_and_of_the_tables_fits_an_article(page, study, tmp_path):
    links = page.evaluate("""[...document.querySelectorAll("a[download$='.tex']")].map((link) => link.href)""")
    of_page = [base64.b64decode(link.partition(",")[2]).decode() for link in links]
    short_tables = [path.read_text() for path in study.layout.tables.glob("latex/*") if path.stat().st_size < 30_000]
    assert len(of_page) > 30 and len(short_tables) > 30
    assert "Overfull" not in compile_latex([*of_page[:-1], *short_tables, of_page[-1]], tmp_path)


def test_nothing_is_cut_off_on_a_phone_or_in_print(page):
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("details.part:not([open])").count() == 0
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth && image.alt)")
    page.set_viewport_size({"width": 360, "height": 700})
    assert cut_off(page) == []
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 715, "height": 1000})  # A4, less its margins
    assert cut_off(page) == [] and "the test for clusters needs six" in page.inner_text("body")
    page.emulate_media(media="screen")
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert not page.locator("#timing-bert table").is_visible()

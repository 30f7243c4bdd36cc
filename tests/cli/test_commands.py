"""The commands that need no study to have run."""

import json
import subprocess
import sys

import jsonschema
import pytest
import yaml
from project import STUDY
from support import ROOT, TINY_BERT, outside_data, write_csv
from typer.testing import CliRunner

from seedlens import Explainer, InputError
from seedlens.cli.app import app
from seedlens.corpus.prepare import prepare
from seedlens.settings.study import StudySettings

REVIEWS = [
    [f"Le film n° {i} est de ceux que l'on ne voit pas", "oui" if i % 2 else "non", "ab"[i // 15]] for i in range(30)
]


@pytest.fixture
def seedlens(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(*arguments, **environment):
        result = CliRunner().invoke(app, list(map(str, arguments)), env=environment, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return call


def written(path):
    return StudySettings.parse(yaml.safe_load(path.read_bytes()), path)


@pytest.mark.parametrize(
    "name",
    [
        "en_bias_rationales.csv",
        "en_news_subjectivity.csv",
        "fr_press_opinion.csv",
        "fr_registers.csv",
        "fr_satire.csv.gz",
        "fr_web_opinion.csv",
    ],
)
def test_init_writes_a_valid_study_for_a_real_corpus(seedlens, tmp_path, name):
    seedlens("init", outside_data(f"corpora/{name}"))
    study = written(tmp_path / "study.yaml")
    assert (study.language, study.corpus.text, study.corpus.label) == (name[:2], "text", "label")
    assert (study.corpus.split is None) == (name in ("fr_registers.csv", "fr_web_opinion.csv"))


def test_init_finds_unfamiliar_columns_under_a_title_and_quotes_their_names(seedlens, tmp_path):
    rows = [["Export, 2024"], ["Avis: #1", "on"], *(row[:2] for row in REVIEWS)]
    seedlens("init", write_csv(tmp_path / "mes avis.csv", rows, delimiter=";"))
    study = written(tmp_path / "study.yaml")
    assert (study.name, study.language, study.corpus.text, study.corpus.label) == ("mes_avis", "fr", "Avis: #1", "on")
    assert prepare(study.corpus).labels == ["non", "oui"]
    with pytest.raises(InputError, match="exists already"):
        seedlens("init", "mes avis.csv")


def test_init_gives_each_study_a_results_folder_of_its_own(seedlens, tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        write_csv(tmp_path / folder / "train.csv", [["text", "label"], *(row[:2] for row in REVIEWS)])
    seedlens("init", "a/train.csv", "--out", "a.yaml")
    (tmp_path / "results" / "train_2").mkdir(parents=True)
    seedlens("init", "b/train.csv", "--out", "b.yaml")
    assert [written(tmp_path / name).name for name in ("a.yaml", "b.yaml")] == ["train", "train_3"]


def test_init_asks_when_two_columns_could_be_the_label(seedlens, tmp_path):
    write_csv(tmp_path / "a.csv", [["avis", "aimé", "source"], *REVIEWS])
    with pytest.raises(InputError, match="--label: 'avis', 'aimé', 'source'"):
        seedlens("init", "a.csv")
    assert not (tmp_path / "study.yaml").exists()
    seedlens("init", "a.csv", "--label", "AIMÉ")
    assert written(tmp_path / "study.yaml").corpus.label == "aimé"


def test_explain_colours_words_and_never_passes_on_a_terminal_command(seedlens):
    shown = seedlens(
        "explain", TINY_BERT, "je pense \x1b]0;x\x07 [red]que", "mot " * 150, FORCE_COLOR="1", TERM="xterm"
    )
    assert "\x1b[30;" in shown and "\x1b]" not in shown and "never saw the last" in shown


def test_explain_takes_a_file_and_writes_json_or_html(seedlens, tmp_path):
    texts = ["je pense <b>que</b>", "selon la ville"]
    (tmp_path / "texts.txt").write_text("\r\n\r\n".join(texts), encoding="utf-8-sig")
    write_csv(tmp_path / "texts.csv", [["Body"], *([text] for text in texts)])
    seedlens("explain", TINY_BERT, "--file", "texts.txt", "--out", "a.json")
    printed = seedlens("explain", TINY_BERT, "--file", "texts.csv", "--column", "body", "--json", "--out", "a.html")
    expected = [found.relevance.tolist() for found in Explainer.from_pretrained(TINY_BERT).explain(texts)]
    assert [found["relevance"] for found in json.loads(printed)] == expected
    assert json.loads((tmp_path / "a.json").read_text()) == json.loads(printed)
    assert "<b>" not in (page := (tmp_path / "a.html").read_text()) and ">ville</span>" in page
    with pytest.raises(InputError, match="--file"):
        seedlens("explain", TINY_BERT, "texts.txt")


def test_the_published_schema_is_current_and_accepts_real_studies(seedlens):
    assert seedlens("schema") in (ROOT / "docs" / "study-file.md").read_text(encoding="utf-8")
    schema = json.loads((ROOT / "docs" / "study.schema.json").read_bytes())
    assert json.loads(seedlens("schema", "--json")) == schema
    for path in (ROOT / "config.yaml", ROOT / "studies" / "paper.yaml"):
        # An editor reads YAML 1.2, in which 2e-5 is a number.
        jsonschema.validate(yaml.safe_load(path.read_text().replace("e-5", ".0e-5")), schema)
    with pytest.raises(jsonschema.ValidationError, match="'seed'"):
        jsonschema.validate(STUDY | {"training": {}, "seed": 3}, schema)


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "seedlens", "--help"]
    imported = {
        line.split()[-1] for line in subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    }
    assert "typer" in imported and not imported & {"numpy", "torch", "snakemake", "pydantic"}

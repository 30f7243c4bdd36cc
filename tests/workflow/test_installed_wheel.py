import zipfile

from project import Project
from support import ROOT

from seedlens.tables import read_table


def test_a_wheel_runs_a_study_and_reports_seeds_that_did_not_learn(tmp_path):
    project = Project.create(tmp_path / "study")
    project.call("pip", "wheel", "--no-deps", "--no-build-isolation", "--no-index", "--wheel-dir", tmp_path, ROOT)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    project.configure(seeds=2, language="fi", training={"learning_rate": 1e-9, "epochs": 1})
    project.edit("corpus.csv", "text,label", "Title\n\ntext,LABEL")
    project.run(PYTHONPATH=str(tmp_path / "site"))

    page = " ".join((project.results / "report.html").read_text(encoding="utf-8").split())
    assert "none counts as equivalent: 0, 1." in page and "Raise <code>training.epochs</code>" in page
    assert ">Figure 2." not in page and "LING-LR-A is LING-LR" in page and "<code>linguistic.tagger</code>" in page
    assert read_table(project.results / "tables", "equivalence", subset="equivalent")["size"].item() == 0

import shutil
import subprocess
import sys

import pytest
from project import Project
from support import ROOT


@pytest.fixture
def project(tmp_path):
    return Project.create(tmp_path / "mes études")


def test_an_install_from_a_git_address_runs_a_study(project, undisturbed, tmp_path):
    site = tmp_path / "site"
    install = ["install", "--no-deps", "--no-build-isolation", "--target", site, f"git+{ROOT.as_uri()}"]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    shutil.rmtree(project.folder / "tool")
    project.run("--profile", "local", PYTHONPATH=str(site))
    assert project.tables() == undisturbed.tables()
    assert str(site) in "".join(log.read_text() for log in project.folder.glob(".snakemake/log/*"))


@pytest.mark.skipif(not shutil.which("conda"), reason="conda is not installed")
def test_jobs_run_in_the_conda_environment(project, undisturbed, tmp_path):
    # conda cannot make an environment under a path with spaces.
    project.run("--software-deployment-method", "conda", "--conda-prefix", tmp_path / "environments")
    logs = [path.read_text() for path in project.results.rglob("*.log")]
    assert len(logs) > 50 and all(log.startswith(f"Python: {tmp_path / 'environments'}") for log in logs)
    assert "Tagger: fr_core_news_md 3.8" in (project.results / "logs/tag/test.log").read_text()
    assert project.tables().keys() == undisturbed.tables().keys()

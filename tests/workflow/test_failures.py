"""Runs that go wrong. tests/system has the slow ones: twenty kills, and a disk that fills."""

import os
import signal
import subprocess

import psutil
import pytest
from project import QUICK, Project, wait_for

from seedlens.storage.tables import read_table


@pytest.fixture
def project(tmp_path):
    return Project.create(tmp_path)


def test_seeds_that_did_not_learn_still_get_a_report(project):
    untrained = {"learning_rate": 1e-9, "epochs": 1}
    project.configure(seeds=2, language="fi", training=untrained, complexity={"texts": 0}, faithfulness={"seeds": 1})
    project.run_quickly()
    page = " ".join((project.results / "report.html").read_text(encoding="utf-8").split())
    assert "none counts as equivalent: 0, 1." in page and "Raise <code>training.epochs</code>" in page
    assert ">Figure 2." not in page and "LING-LR-A is LING-LR" in page and "<code>linguistic.tagger</code>" in page
    assert read_table(project.results / "tables/equivalence.csv", subset="equivalent")["size"].item() == 0


def test_a_second_run_is_refused_and_a_killed_one_resumes_without_retraining(project):
    project.configure(**QUICK)
    script = "tool/workflow/scripts/train.py"
    pause = "; Path('written').touch(); __import__('time').sleep(600)"
    project.edit(script, '{"key": key})', '{"key": key})' + pause)
    run = project.start("seedlens", "run", "study.yaml", "trained", "--cores", 1)
    wait_for(lambda: list(project.results.glob("logs/*")))
    assert "already running" in project.run(status=2).stderr
    # The worst moment: a model is written, and neither seedlens nor Snakemake has recorded it.
    wait_for(lambda: (project.folder / "written").exists())
    os.killpg(run.pid, signal.SIGKILL)
    run.wait()
    first = project.trained()
    assert len(first) == 1 and "train 1 of 2 done" in project.status()
    project.edit(script, pause, "")
    project.run("trained")
    assert first.items() < project.trained().items() and len(project.trainings()) == 2
    plain = project.call("snakemake", "trained", "-n", "-s", "tool/Snakefile", "--configfile", "study.yaml")
    assert "Nothing to be done" in plain.stdout


def test_ctrl_c_is_called_an_interruption(project):
    project.configure(training={"epochs": 10_000})
    with project.start("seedlens", "run", "study.yaml", "trained", output=subprocess.PIPE) as run:
        wait_for(lambda: any("epoch" in log.read_text() for log in project.results.glob("logs/train/*/*")))
        os.killpg(run.pid, signal.SIGINT)
        _, shown = run.communicate()
    assert run.returncode == 130 and shown.splitlines()[-1].startswith("The run was interrupted.")
    assert "failed" not in shown and "memory" not in shown and "Traceback" not in shown


def test_jobs_do_not_outlive_their_run(project):
    project.configure(training={"epochs": 10_000})
    run = project.start("seedlens", "run", "study.yaml", "trained")
    wait_for(lambda: any("epoch" in log.read_text() for log in project.results.glob("logs/train/*/*")))
    jobs = psutil.Process(run.pid).children(recursive=True)
    run.kill()
    run.wait()
    assert jobs
    wait_for(lambda: not any(job.is_running() and job.status() != psutil.STATUS_ZOMBIE for job in jobs))


def test_a_failure_shows_its_cause_and_its_log_and_little_else(project):
    (project.folder / "model" / "model.safetensors").unlink()
    shown = project.run("trained", status=1).stderr
    assert "The step base_model failed. Error: Cannot load the model" in shown
    assert "results/tiny/logs/base_model/bert.log" in shown and len(shown.splitlines()) < 7


def test_too_little_disk_is_caught_before_training(project):
    project.edit("model/config.json", '"hidden_size": 32', '"hidden_size": 32000000')
    error = project.run("trained", "--resources", "gpu=1", status=2).stderr
    assert "This run needs about" in error and "Traceback" not in error and not project.results.exists()

"""What seedlens assumes of Snakemake beyond its documentation, on a workflow of three jobs."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT

from seedlens.pipeline import snakemake_internals as internals

SNAKEFILE = """
from seedlens.pipeline.snakemake_internals import Decision, Session

session = Session(workflow)

def decide(jobs, forced):
    print("jobs", *(job.rule.name for job in jobs), "forced", *(job.rule.name for job in forced), file=sys.stderr)
    to_run = {job: "it was decided" for job in jobs if job.rule.name in config["run"].split(",") or job in forced}
    return Decision(to_run, set(jobs) - to_run.keys(), set())

def begin(jobs):
    print("begin", len(jobs), session.runs_jobs, session.is_module, session.cores, file=sys.stderr)

session.decide_jobs_by(decide, begin)

rule c:
    input: "b.txt"
    output: "c.txt"
    shell: "touch {output}; echo c >> ran"

rule b:
    input: "a.txt"
    output: "b.txt"
    params: note="noted"
    shell: "touch {output}; echo b >> ran"

rule a:
    output: "a.txt"
    shell: "touch {output}; echo a >> ran"
"""


@pytest.fixture
def snakemake(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("Snakefile").write_text(SNAKEFILE)

    def run(to_run, *options):
        Path("ran").write_text("")
        command = [sys.executable, "-m", "snakemake", "--cores", "1", "--config", f"run={to_run}", *options]
        shown = subprocess.run(command, check=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout
        return Path("ran").read_text().split(), shown

    return run


def test_our_decision_replaces_snakemakes(snakemake):
    ran, shown = snakemake("a,b,c")
    assert ran == ["a", "b", "c"] and "jobs a b c forced\nbegin 3 True False 1" in shown
    noted = internals.past_job(Path("b.txt"))
    assert (noted.rule, noted.inputs, noted.params) == ("b", [Path("a.txt")], ["noted"])
    assert noted.ended >= internals.past_job(Path("a.txt")).ended

    os.utime("b.txt", (0, 0))
    Path("a.txt").write_text("newer")
    ran, shown = snakemake("none")
    assert ran == [] and "Nothing to be done" in shown
    ran, shown = snakemake("b")
    assert ran == ["b"] and "reason: it was decided" in shown and "1 of 1 steps" in shown
    ran, shown = snakemake("none", "-n", "--forcerun", "a", "--until", "b")
    assert "forced a\nbegin 2 False" in shown


def test_a_job_runs_although_the_one_between_it_and_another_that_runs_is_done(snakemake):
    snakemake("a,b,c")
    with Path("Snakefile").open("a") as snakefile:
        snakefile.write('rule every:\n    default_target: True\n    input: "a.txt", "c.txt"\n')
    Path("Snakefile").write_text(Path("Snakefile").read_text().replace("set(jobs) -", "set(jobs[:-1]) -"))
    assert sorted(snakemake("a,c")[0]) == ["a", "c"]


def test_a_preferred_job_runs_first(snakemake):
    preferring = "    session.prefer([job for job in jobs if job.rule.name == config['first']], 1)\n    to_run ="
    beside = 'rule d:\n    output: "d.txt"\n    shell: "touch {output}; echo d >> ran"\n'
    Path("Snakefile").write_text(SNAKEFILE.replace("    to_run =", preferring) + beside)
    for order in ("ad", "da"):
        assert snakemake("a,d", f"first={order[0]}", "--", "a", "d")[0] == list(order)


def test_the_command_line_is_parsed_with_its_profile():
    options = internals.parse_options(["--profile", str(ROOT / "profiles/gpu"), "-n", "-s", str(ROOT / "Snakefile")])
    assert options.dryrun and internals.config_changes(options) == {"device": "cuda"}
    assert internals.has_profile(str(ROOT / "profiles/gpu")) and not internals.has_profile("no-such-profile")


def test_no_other_module_reaches_into_snakemake():
    documented = re.compile(r"from snakemake(\.exceptions|\.utils|_interface_logger_plugins\.\w+) import")
    sources = [*ROOT.glob("src/**/*.py"), *ROOT.glob("workflow/*/*.*"), ROOT / "Snakefile"]
    lines = [*path.read_text().splitlines() for path in sources if path.name != "snakemake_internals.py"]
    uses = [line for line in lines if re.search(r"(from|import) snakemake|\bworkflow\.(?!snakefile|rules)\w", line)]
    assert uses and [line for line in uses if not documented.search(line)] == []


def test_the_scheduler_keeps_one_timer_however_many_jobs_have_ended(snakemake):
    Path("Snakefile").write_text("""
import threading
from seedlens.pipeline.snakemake_internals import Session

Session(workflow)

def timers(wildcards, input):
    print("timers", sum(type(thread) is threading.Timer for thread in threading.enumerate()), file=sys.stderr)

rule all:
    input: expand("{n}.txt", n=range(30))

rule one:
    output: "{n}.txt"
    params: timers
    shell: "touch {output}"
""")
    command = [sys.executable, "-m", "snakemake", "--cores", "1", "--scheduler", "greedy"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    counts = list(map(int, re.findall(r"timers (\d+)", log)))
    assert len(counts) >= 30 and 1 <= max(counts) <= 2  # one may be ending as the next starts

import os
import random
import signal
import subprocess
import time
from contextlib import suppress

import pytest
from life import Life, logs_since
from project import Project


def test_a_long_random_life_ends_as_a_clean_build(tmp_path):
    Life(tmp_path, seed=2, targets=[]).live(rounds=5)


def test_a_run_killed_at_twenty_moments_ends_as_an_undisturbed_one(undisturbed, tmp_path):
    project = Project.create(tmp_path)
    draw = random.Random(0)
    finished = {}
    kills = 0
    while kills < 20:
        # Counted in jobs begun, so that the kills are spread over the whole run on any machine.
        begun = time.time()
        run = project.start("seedlens", "run", "study.yaml")
        jobs = draw.randint(1, 7)
        while run.poll() is None and logs_since(project, begun) < jobs:
            time.sleep(0.05)
        time.sleep(draw.uniform(0, 1.5))
        assert run.poll() is None
        # A lost node takes every process; the kernel, short of memory, may take only one.
        (os.killpg if kills % 2 else os.kill)(run.pid, signal.SIGKILL)
        run.wait()
        kills += 1
        finished = project.trained() | finished
    project.run()
    assert project.tables() == undisturbed.tables()
    assert project.trained() == finished and len(finished) == 3
    assert not list(project.results.rglob(".partial-*")) and project.outdated() == {}


@pytest.mark.skipif(os.geteuid(), reason="mounting a small disk needs root")
def test_a_full_disk_loses_nothing(undisturbed, tmp_path):
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=80m", "tmpfs", tmp_path], check=True)
    try:
        project = Project.create(tmp_path)
        run = project.start("seedlens", "run", "study.yaml")
        while len(project.trained()) < 2 and run.poll() is None:
            time.sleep(0.05)
        with suppress(OSError):
            (tmp_path / "filler").write_bytes(bytes(80 * 2**20))
        assert run.wait() != 0
        finished = project.trained()
        assert "Traceback" not in project.run(status=2).stderr
        (tmp_path / "filler").unlink()
        project.run()
        assert project.tables() == undisturbed.tables()
        assert len(finished) >= 2 and finished.items() <= project.trained().items()
    finally:
        subprocess.run(["umount", "--lazy", tmp_path], check=True)

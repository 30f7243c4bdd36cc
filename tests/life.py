"""A study's life, drawn at random: edits, reverts, deletions, copies and interruptions."""

import os
import random
import shutil
import signal
import subprocess
import time
from contextlib import suppress

from project import QUICK, Project, generated_rows
from support import write_csv

from seedlens import InputError, Study
from seedlens.models.header import training_record

CHOICES = {
    "learning_rate": [1e-3, 2e-3],
    "seeds": [[0, 1], [1, 2], [0, 1, 2]],
    "start_layer": [1, 2],
    "texts": [12, 7],
    "changed_row": [None, 1, 200],  # a train text, or a test text
}


class Life:
    def __init__(self, folder, seed, targets):
        self.folder = folder
        self.draw = random.Random(seed)
        self.targets = targets
        self.history = [{name: values[0] for name, values in CHOICES.items()}]
        self.project = Project.create(folder / "0")
        self.write(self.project)

    def live(self, rounds):
        """Each round is two events and a run. Every kind of event comes once before any comes again."""
        events = []
        for _ in range(rounds):
            self.draw.choice([self.run, self.run, self.killed_run])()
            self.check_what_is_served()
            for _ in range(2):
                events = events or self.draw.sample([self.edit, self.edit, self.revert, self.delete, self.copy], 5)
                event = events.pop()
                print(event.__name__, event())
        self.run()

        clean = Project.create(self.folder / "clean")
        self.write(clean)
        clean.run(*self.targets)
        assert len(clean.tables()) >= 6 and self.project.tables() == clean.tables()
        trainings = self.project.trainings()
        assert len(trainings) == len(set(trainings))

    def write(self, project):
        state = self.history[-1]
        project.configure(
            seeds=state["seeds"],
            training=QUICK["training"] | {"learning_rate": state["learning_rate"]},
            explain={"start_layer": state["start_layer"], "texts": state["texts"]},
        )
        rows = generated_rows(200, seed=0)
        if state["changed_row"]:
            rows[state["changed_row"]][0] += " encore"
        write_csv(project.folder / "corpus.csv", rows)

    def edit(self):
        name = self.draw.choice(list(CHOICES))
        others = [value for value in CHOICES[name] if value != self.history[-1][name]]
        self.history.append(self.history[-1] | {name: self.draw.choice(others)})
        self.write(self.project)
        return self.history[-1]

    def revert(self):
        self.history.append(self.draw.choice(self.history[:-1] or self.history))
        self.write(self.project)
        return self.history[-1]

    def delete(self):
        """Anything but the store, which is what keeps a model once its file is gone."""
        results = self.project.results
        places = ["models", "models/bert/base", "records", "corpus", "tables", "explanations", "../../.snakemake"]
        chosen = [results / place for place in self.draw.sample(places, 2)]
        for path in chosen:
            shutil.rmtree(path, ignore_errors=True)
        return chosen

    def copy(self):
        target = self.folder / str(int(self.project.folder.name) + 1)
        option = self.draw.choice(["-r", "-a"])
        subprocess.run(["cp", option, self.project.folder, target], check=True)
        shutil.rmtree(self.project.folder)
        self.project = Project(target)
        return option

    def run(self):
        self.project.run(*self.targets)

    def killed_run(self):
        """Counted in jobs begun, so that the kill falls within the run on any machine."""
        begun = time.time()
        jobs = self.draw.randint(1, 8)
        with self.project.start("seedlens", "run", "study.yaml", *self.targets) as run:
            while run.poll() is None and logs_since(self.project, begun) < jobs:
                time.sleep(0.02)
            with suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)
        print("killed after", jobs)

    def check_what_is_served(self):
        """A model that the study gives is that of the last run's settings."""
        state = self.history[-1]
        study = Study.open(self.project.results)
        assert set(study.seeds()) <= set(state["seeds"])
        for seed in study.seeds():
            recipe = training_record(study.layout.weights("bert", seed))["recipe"]
            assert recipe["learning_rate"] == state["learning_rate"]
        with suppress(InputError):
            assert sorted(set(study.table("accuracy")["seed"])) == study.seeds() == state["seeds"]


def logs_since(project, moment):
    with suppress(FileNotFoundError):  # Snakemake deletes a job's old log as the job starts
        return sum(log.stat().st_mtime > moment for log in project.results.glob("logs/**/*.log"))
    return 0

"""The README's and the tutorial's commands and code, from an installed wheel, with a tiny model for each real one."""

import re
import shlex
import zipfile

import pytest
from project import Project, generated_rows
from support import ROOT, TINY_BERT, write_csv


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def test_every_command_and_program_runs(tmp_path, installed_wheel):
    (folder := tmp_path / "mes études").mkdir()
    project, commands = Project(folder), set()
    write_csv(folder / "articles.csv", [row[:2] for row in generated_rows(200, seed=0)])
    (folder / "new.txt").write_text("je pense que\nselon la ville\n")
    for kind, content in blocks("README.md") + blocks("docs/tutorial.md") + blocks("docs/python.md"):
        content = re.sub(r"distilbert/[\w-]+", str(TINY_BERT), content).replace("results/demo", "results/articles")
        if kind == "python":
            (folder / "example.py").write_text(content, encoding="utf-8")
            project.call("example", PYTHONPATH=installed_wheel)
        elif kind == "yaml":
            with (folder / "study.yaml").open("a") as study:
                study.write(content)
        for line in content.splitlines() if kind == "sh" else ():
            command = shlex.split(line, comments=True)
            if command[0] == "seedlens" and not (command[1] == "init" and "init" in commands):
                last = project.call(*command, PYTHONPATH=installed_wheel).stdout
                if command[1] == "init":
                    study = re.sub(r"sentence-transformers/\S+", str(TINY_BERT), (folder / "study.yaml").read_text())
                    quick = "seeds: 2\ntraining: {learning_rate: 1e-3, epochs: 5, max_tokens: 64}\n#"
                    (folder / "study.yaml").write_text(study.replace("seeds: 10", quick))
                if command[1] == "status":
                    assert "2 of 2     done" in last and "not built yet" in last
                commands.add(command[1])
    assert commands == {"init", "run", "status", "explain", "monitor", "export"}


@pytest.fixture(scope="module")
def installed_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    Project(folder).call("pip", "wheel", "--no-deps", "--no-build-isolation", "--no-index", "--wheel-dir", ".", ROOT)
    zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(folder / "site")
    return str(folder / "site")

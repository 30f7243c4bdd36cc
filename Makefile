PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: demo test test-system lint format bench

demo: $(INSTALLED)
	@$(BIN)/seedlens run config.yaml

test: lint
	$(BIN)/pytest -q -n 2 --dist loadfile

test-system: $(INSTALLED)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[slurm]'
	$(BIN)/pytest tests/system

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/snakefmt --check Snakefile workflow/rules
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(INSTALLED)
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .
	$(BIN)/snakefmt Snakefile workflow/rules

bench: $(INSTALLED)
	$(BIN)/python benchmarks/lrp.py
	$(BIN)/python benchmarks/training.py
	$(BIN)/python benchmarks/linguistic.py

$(INSTALLED): pyproject.toml constraints.txt requirements-tagger.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-deps --require-hashes --requirement requirements-tagger.txt
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

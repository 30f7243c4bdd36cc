PYTHON ?= python3
# What `make gpu` runs on, how many texts it explains and trains on, and how many seeds share the card.
DEVICE = cuda
EXPLAINED = 1000
TRAINED = 8000
JOBS = 4
# Real texts for `make bench`, as CSV files with `text` and `label`: English sentences, and French articles.
ENGLISH =
FRENCH =
NEEDED := $(shell cat .python-version)
MULTILINGUAL := sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
MODERNBERT := answerdotai/ModernBERT-base
SMOLLM := HuggingFaceTB/SmolLM2-135M
BIN := .venv/bin
INSTALLED := .venv/installed
# It looks for shfmt on the path.
SNAKEFMT := PATH="$(BIN):$$PATH" snakefmt

.PHONY: demo test test-system lint format bench gpu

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
	$(SNAKEFMT) --check Snakefile workflow/rules
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(INSTALLED)
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .
	$(SNAKEFMT) Snakefile workflow/rules

bench: $(INSTALLED)
	@test -f "$(ENGLISH)" -a -f "$(FRENCH)" || \
		{ echo "Name two corpora: make bench ENGLISH=sentences.csv FRENCH=articles.csv" >&2; exit 1; }
	$(BIN)/python benchmarks/study.py --corpus $(ENGLISH)
	$(BIN)/python benchmarks/study.py --corpus $(ENGLISH) --without-onednn
	demo=$$(mktemp -d) && $(BIN)/python benchmarks/study.py --folder $$demo && \
		$(BIN)/python benchmarks/long_key_sets.py $$demo/results/demo $(FRENCH) && rm -r $$demo
	$(BIN)/python benchmarks/overhead.py --start
	$(BIN)/python benchmarks/agreement.py --corpus $(ENGLISH)
	$(BIN)/python benchmarks/agreement.py --corpus $(FRENCH) --mixed --model $(MULTILINGUAL) --texts 120 --epochs 1
	$(BIN)/python benchmarks/training.py --corpus $(ENGLISH) --lengths mixed --texts 40 --model $(MODERNBERT)
	$(BIN)/python benchmarks/training.py --corpus $(ENGLISH) --lengths mixed --texts 40 --model $(SMOLLM) --lora 8
	$(BIN)/python benchmarks/attnlrp.py --corpus $(ENGLISH) --lengths mixed
	$(BIN)/python benchmarks/attnlrp.py --corpus $(ENGLISH) --lengths mixed --model $(SMOLLM)
	$(BIN)/python benchmarks/memory.py --corpus $(ENGLISH)
	$(BIN)/python benchmarks/lrp.py
	$(BIN)/python benchmarks/lrp.py --size minilm
	$(BIN)/python benchmarks/lrp.py --memory 4 24
	$(BIN)/python benchmarks/training.py --lengths mixed --texts 160
	$(BIN)/python benchmarks/training.py --lengths long --texts 40
	$(BIN)/python benchmarks/training.py --model FacebookAI/roberta-base --texts 96
	$(BIN)/python benchmarks/prediction.py
	$(BIN)/python benchmarks/prediction.py --lengths mixed
	$(BIN)/python benchmarks/attribution.py
	$(BIN)/python benchmarks/key_sets.py
	$(BIN)/python benchmarks/split_half.py
	$(BIN)/python benchmarks/linguistic.py --lengths long
	$(BIN)/python benchmarks/aggregates.py
	$(BIN)/python benchmarks/overhead.py

# For a machine that has only torch, transformers, accelerate, peft, numpy and pytest, and no network.
gpu: export PYTHONPATH := $(CURDIR)/src
gpu:
	$(PYTHON) -m pytest -q -k $(DEVICE) tests/models/test_against_transformers.py tests/training/test_randomness.py \
		tests/models/test_checkpoints.py tests/explain/test_lrp.py tests/explain/test_linearised.py \
		tests/models/test_pairs.py
	$(PYTHON) benchmarks/lrp.py --device $(DEVICE) --lengths articles --tokens $$((440 * $(EXPLAINED)))
	$(PYTHON) benchmarks/training.py --device $(DEVICE) --model base --texts $(TRAINED) --jobs $(JOBS)

$(INSTALLED): pyproject.toml constraints.txt requirements-tagger.txt .python-version
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < tuple(map(int, "$(NEEDED)".split("."))))' || \
		{ echo "seedlens needs Python $(NEEDED), and $(PYTHON) is $$($(PYTHON) --version 2>&1)." \
			"Install it, then run: make $(MAKECMDGOALS) PYTHON=python$(NEEDED)" >&2; exit 1; }
	@# An environment made by another Python cannot be upgraded in place.
	test "$$($(BIN)/python --version 2>&1)" = "$$($(PYTHON) --version)" || $(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet --no-deps --require-hashes --requirement requirements-tagger.txt
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,fr]'
	touch $@

import re
from importlib.metadata import version
from pathlib import Path

from seedlens.analyses.figure_kinds import with_linguistic_models
from seedlens.analyses.planted.shortcuts import COPIED_SHARE, SHORTCUTS
from seedlens.complexity.recognizers import LONG_TOKENS
from seedlens.explain.registry import reading_of
from seedlens.linguistic.feature import AUTOMATIC, BASIC, CONTROLS, DEFAULT_MAP, ENRICHED, LINGUISTIC, MAPS
from seedlens.pipeline.costs import passes_together
from seedlens.pipeline.revisions import REVISIONS
from seedlens.pipeline.run import Run
from seedlens.pipeline.snakemake_internals import Session
from seedlens.settings.models import STREAMS
from seedlens.storage.layout import FIGURE_FORMATS, FOLLOWED

HERE = Path(workflow.snakefile).parents[2]
session = Session(workflow)

# Snakemake would merge the demo's settings into those of a study given with --configfile.
if not session.has_own_config:

    configfile: HERE / "config.yaml"


study_run = Run(session, config, HERE, logger)
plan = study_run.plan
study = plan.study
layout = plan.layout
outline = plan.outline

MODELS = sorted(study.models)
METHODS = sorted(study.explain.methods)
# Two or more methods that can share a forward pass are done by one job.
TOGETHER = [method for method in METHODS if reading_of(method)]
TOGETHER = TOGETHER if len(TOGETHER) > 1 else []
APART = [method for method in METHODS if method not in TOGETHER]
SPLITS = sorted(outline.texts)
EVALUATED = [split for split in SPLITS if split != "train"]
SEEDS = {model: study.seeds_of(model) for model in MODELS}
EVERY_SEED = [(model, seed) for model in MODELS for seed in SEEDS[model]]
MINED_MODEL, MINED_SEEDS = study.mined
MINED_METHOD = study.enrichment.method or plan.followed
CLASS_SEEDS = [(model, seed) for model in MODELS for seed in SEEDS[model][: study.class_words.seeds]]
VARIED_MODEL, VARIED_SEEDS = study.varied
PLANTED_SEEDS = list(range(study.planted.seeds))
PLANTED_MODELS = sorted(study.trained) if PLANTED_SEEDS else []
KEY_SET_TEXTS = min(study.complexity.texts, plan.explained_texts)
HAS_LINGUISTIC = with_linguistic_models(study)

PREDICTIONS = [layout.predictions(model, seed) for model, seed in EVERY_SEED]
EXPLANATIONS = [layout.explanations(model, method, seed) for model, seed in EVERY_SEED for method in METHODS]
KEY_SETS = [layout.key_sets(model, seed) for model, seed in EVERY_SEED if KEY_SET_TEXTS]

ENVIRONMENT = str(HERE / "envs" / "seedlens.yaml")
TABLE_NEEDS = plan.needs.tables(plan.explained_texts)
# Quick jobs that can find a fault go before any training.
EARLY = 10
# After the answer, long single jobs go first, so that none is left to run alone at the end.
LONG = 1


def tables(*names):
    return [layout.table(name) for name in names]


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


def tokenizer_of(wildcards):
    return study.models[wildcards.model].tokenizer


def of_each_shortcut(path, **wildcards):
    return expand(path, model=PLANTED_MODELS, shortcut=SHORTCUTS, **wildcards)


def class_maps_of_mined(wildcards):
    """Class words are drawn from the same texts, so most of these maps are there already."""
    has_any = (wildcards.model, int(wildcards.seed)) in CLASS_SEEDS and wildcards.method == plan.followed
    return [layout.class_maps(**wildcards)] if has_any else []


def newly_mined_texts(wildcards):
    return max(0, plan.mined_texts - study.class_words.texts) if class_maps_of_mined(wildcards) else plan.mined_texts


def key_set_revision(wildcards):
    """Larger steps changed the key sets of long texts, and no others."""
    has_long_texts = plan.costs(wildcards.model).longest_tokens > LONG_TOKENS
    return f"{REVISIONS['key_sets']}, by larger steps" if has_long_texts else REVISIONS["key_sets"]


wildcard_constraints:
    model=one_of(MODELS),
    method=one_of(METHODS),
    split=one_of(SPLITS),
    linguistic=one_of([*LINGUISTIC, *CONTROLS]),
    stream=one_of(STREAMS),
    shortcut=one_of(SHORTCUTS),
    point=r"[\w.+-]+\d",
    seed=r"\d+",
    place=r"\d+",


onsuccess:
    study_run.end()


onerror:
    study_run.end()

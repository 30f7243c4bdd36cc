import re
from pathlib import Path

from seedlens.layout import FIGURE_FORMATS
from seedlens.linguistic.feature import AUTOMATIC, BASIC, CONTROLS, DEFAULT_MAP, ENRICHED, LINGUISTIC, MAPS
from seedlens.study import STREAMS
from seedlens.workflow.fingerprint import canonical
from seedlens.workflow.plan import TEMPLATES, Plan, Untracked, refusing

HERE = Path(workflow.snakefile).parents[2]

# Snakemake would merge the demo's settings into those of a study given with --configfile.
if not workflow.overwrite_configfiles:

    configfile: HERE / "config.yaml"


with refusing():
    plan = Plan(config, Path(workflow.configfiles[-1]), HERE, workflow.output_settings.dryrun)

study, layout, outline = plan.study, plan.layout, plan.outline
MODELS, METHODS, SPLITS = sorted(study.models), sorted(study.explain.methods), sorted(outline.texts)
MAIN_METHOD = study.main_method
SHOWN_METHODS = [MAIN_METHOD, *(method for method in METHODS if method != MAIN_METHOD)]
EVALUATED = [split for split in SPLITS if split != "train"]
MINED_MODEL, MINED_METHOD, MINED_SEEDS = study.mined
SEEDS = {model: study.seeds_of(model) for model in MODELS}
EVERY_SEED = [(model, seed) for model in MODELS for seed in SEEDS[model]]
PREDICTIONS = [layout.predictions(model, seed) for model, seed in EVERY_SEED]
EXPLANATIONS = [layout.explanations(model, method, seed) for model, seed in EVERY_SEED for method in METHODS]
ENVIRONMENT = str(HERE / "envs" / "seedlens.yaml")
RESULTS = Untracked(layout.root)
DEVICE = Untracked(study.device)
CAPTIONS = TEMPLATES / "captions"
TABLE_NEEDS = {"mem_mb": lambda wildcards, attempt: 2000 * attempt, "runtime": lambda wildcards, attempt: 60 * attempt}
# Quick jobs that can find a fault go before any training.
EARLY = 10


def records_are_intact(wildcards):
    """An input function, because only while jobs are being planned is it known whether all are forced."""
    if workflow.is_main_process and not workflow.dag_settings.forceall:
        with refusing():
            plan.provenance.check()
    return []


def tables(*names):
    return [layout.table(name) for name in names]


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


wildcard_constraints:
    model=one_of(MODELS),
    method=one_of(METHODS),
    split=one_of(SPLITS),
    linguistic=one_of([*LINGUISTIC, *CONTROLS]),
    stream=one_of(STREAMS),
    point=r"[\w.+-]+\d",
    seed=r"\d+",
    place=r"\d+",


onstart:
    with refusing():
        plan.start()

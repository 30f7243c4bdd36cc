import re
from importlib.metadata import version
from pathlib import Path

from snakemake.settings.types import DeploymentMethod

from seedlens.storage.layout import FIGURE_FORMATS
from seedlens.linguistic.feature import AUTOMATIC, BASIC, CONTROLS, DEFAULT_MAP, ENRICHED, LINGUISTIC, MAPS
from seedlens.settings.sections import STREAMS
from seedlens.pipeline.fingerprint import canonical
from seedlens.pipeline.plan import TEMPLATES, Plan, refusing
from seedlens.pipeline.shell import Untracked

HERE = Path(workflow.snakefile).parents[2]

# Snakemake would merge the demo's settings into those of a study given with --configfile.
if not workflow.overwrite_configfiles:

    configfile: HERE / "config.yaml"


with refusing():
    # As a module, the workflow may be given its settings with no file. Their paths then start from the working folder.
    study_file = Path(workflow.configfiles[-1] if workflow.configfiles else "config")
    in_conda = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
    plan = Plan(config, study_file, HERE, workflow.output_settings.dryrun, in_conda)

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
TABLE_NEEDS = plan.needs.tables(plan.explained_texts)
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
        forecast = plan.start(list(workflow.dag.needrun_jobs()), workflow.resource_settings.cores or 1)
    logger.info(str(forecast), extra={"forecast": forecast})


onsuccess:
    plan.finish()

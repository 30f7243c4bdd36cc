import re
from pathlib import Path

from seedlens.layout import FIGURE_FORMATS
from seedlens.linguistic.feature import AUTOMATIC, BASIC, CONTROLS, DEFAULT_MAP, ENRICHED, LINGUISTIC, MAPS
from seedlens.workflow.fingerprint import canonical
from seedlens.workflow.plan import Plan, Untracked, refusing

HERE = Path(workflow.snakefile).parents[2]

# Snakemake would merge the demo's settings into those of a study given with --configfile.
if not workflow.overwrite_configfiles:

    configfile: HERE / "config.yaml"


with refusing():
    plan = Plan(config, Path(workflow.configfiles[-1]), HERE, workflow.output_settings.dryrun)

study, layout, outline = plan.study, plan.layout, plan.outline
MODELS, METHODS, SPLITS = sorted(study.models), sorted(study.explain.methods), sorted(outline.texts)
EVALUATED = [split for split in SPLITS if split != "train"]
MINED_MODEL, MINED_METHOD, MINED_SEEDS = study.mined
PREDICTIONS = expand(layout.predictions(), model=MODELS, seed=study.seeds)
EXPLANATIONS = expand(layout.explanations(), model=MODELS, method=METHODS, seed=study.seeds)
ENVIRONMENT = str(HERE / "envs" / "seedlens.yaml")
RESULTS = Untracked(layout.root)
DEVICE = Untracked(study.device)
GPU = int(study.device != "cpu")
# Quick jobs that can find a fault go before any training.
EARLY = 10


def records_are_intact(wildcards):
    """An input function, because only while jobs are being planned is it known whether all are forced."""
    if workflow.is_main_process and not workflow.dag_settings.forceall:
        with refusing():
            plan.provenance.check()
    return []


wildcard_constraints:
    model="|".join(map(re.escape, MODELS)),
    method="|".join(map(re.escape, METHODS)),
    split="|".join(map(re.escape, SPLITS)),
    linguistic="|".join([*LINGUISTIC, *CONTROLS]),
    point=r"[\w.+-]+\d",
    seed=r"\d+",


onstart:
    with refusing():
        plan.start()

"""`seedlens status`: what is done, what is outdated, and why, as Snakemake itself would decide."""

import ast
import json
import logging
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from snakemake.api import SnakemakeApi
from snakemake.settings.types import ConfigSettings, DAGSettings, OutputSettings, ResourceSettings

from seedlens.pipeline.forecast import STAGES
from seedlens.pipeline.launch import default_study, read_study, workflow_folder

_NOT_BUILT, _FOLLOWS = "not built yet", "after an earlier step"
_OTHER_CHANGES = {
    "base_model": "the model or seedlens's code changed",
    "corpus": "its texts changed",
    "training_set": "a train or validation text changed",
    "corpus_summary": "the corpus or seedlens's code changed",
    "rationales": "the test texts or their rationales changed",
    "feature_catalogue": "a feature or lexicon changed",
}


def describe(study: Path | None) -> str:
    read_study(study := study or default_study())
    with SnakemakeApi(OutputSettings(dryrun=True, log_level_override=logging.WARNING)) as api:
        settings = ConfigSettings(configfiles=[study])
        workflow = api.workflow(ResourceSettings(cores=1), settings, snakefile=workflow_folder() / "Snakefile")
        workflow.dag(DAGSettings(force_incomplete=True)).execute_workflow(executor="dryrun")
        dag = workflow._workflow.dag
        totals, outdated = Counter[str](), defaultdict[str, Counter[str]](Counter)
        for job in (job for job in dag.jobs if job.output):
            totals[job.rule.name] += 1
            if dag.needrun(job):
                outdated[job.rule.name][_why(job.rule.name, dag.reason(job))] += 1
        rules = [rule.name for rule in workflow._workflow.rules if totals[rule.name]]
    if not outdated:
        return f"All {totals.total()} jobs of {study} are done and up to date."
    lines, followers = [], 0
    for rule in rules:
        if rule not in STAGES and set(outdated[rule]) <= {_NOT_BUILT, _FOLLOWS}:
            followers += outdated[rule].total()
        else:
            reasons = "; ".join(f"{count} to run ({why})" for why, count in outdated[rule].items())
            lines.append(f"  {rule:20}{totals[rule] - outdated[rule].total():>5} of {totals[rule]:<5} done  {reasons}")
    count = sum(reasons.total() for reasons in outdated.values())
    rest = [f"The other {followers} are small steps, not built yet or after those above."] * bool(followers)
    return "\n".join([f"{count} of the {totals.total()} jobs of {study} are to run.", *map(str.rstrip, lines), *rest])


def _why(rule: str, reason: Any) -> str:
    if reason.incomplete_output:
        return "interrupted, or running now"
    if reason.params_changed:
        old, new = (_settings(params) for params in (reason.params_changed.only_old, reason.params_changed.only_new))
        changes = [f"{key} went from {old.get(key)} to {new[key]}" for key in new if new[key] != old.get(key)]
        named = [change if len(change) < 70 else f"{change.split()[0]} changed" for change in changes]
        return ", ".join(named) or _OTHER_CHANGES.get(rule, "its code or settings changed")
    if reason.code_changed or reason.software_stack_changed:
        return "its rule or environment changed"
    return _NOT_BUILT if reason.missing_output else _FOLLOWS


def _settings(params: Iterable[str]) -> dict[str, Any]:
    """Snakemake records each param's repr, and a rule's settings are the one that holds a JSON object."""
    found: dict[str, Any] = {}
    for param in params:
        with suppress(ValueError, TypeError, SyntaxError):
            found |= json.loads(ast.literal_eval(param))
    return found

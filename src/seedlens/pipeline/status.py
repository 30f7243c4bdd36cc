"""`seedlens status`: what is done, what is outdated, and why."""

from collections import Counter
from pathlib import Path

from seedlens.pipeline.forecast import STAGES
from seedlens.pipeline.outdated import FOLLOWS, NOT_BUILT, State, Verdict
from seedlens.pipeline.run import Run
from seedlens.pipeline.snakemake_internals import after_dry_run
from seedlens.pipeline.study_file import read_study, workflow_folder


def judged(study_file: Path) -> Run:
    """A dry run of the whole study, with a verdict on each job."""
    read_study(study_file)
    return after_dry_run(workflow_folder() / "Snakefile", study_file)["study_run"]


def describe(study_file: Path) -> str:
    by_rule: dict[str, list[Verdict]] = {}
    for job, of_tasks in judged(study_file).verdicts.items():
        # A job is as far along as the least advanced of its tasks.
        by_rule.setdefault(job.rule.name, []).append(max(of_tasks, key=lambda verdict: verdict.state.value))
    states = Counter(verdict.state for verdicts in by_rule.values() for verdict in verdicts)
    stored = [f"{states[State.STORED]} need only be restored from an earlier run."] if states[State.STORED] else []
    if not states[State.TO_RUN]:
        done = f"All {states.total()} jobs of {study_file} are done"
        return " ".join([f"{done}.", *stored]) if stored else f"{done} and up to date."

    lines = [" ".join([f"{states[State.TO_RUN]} of the {states.total()} jobs of {study_file} are to run.", *stored])]
    small_steps = 0
    for rule, verdicts in by_rule.items():
        reasons = Counter(verdict.reason for verdict in verdicts if verdict.state is State.TO_RUN)
        if rule not in STAGES and set(reasons) <= {NOT_BUILT, FOLLOWS}:
            small_steps += reasons.total()
        else:
            listed = "; ".join(f"{count} to run ({reason})" for reason, count in reasons.items())
            done = f"{len(verdicts) - reasons.total():>5} of {len(verdicts):<5} done"
            lines.append(f"  {rule:20}{done}  {listed}".rstrip())
    if small_steps:
        lines.append(f"The other {small_steps} are small steps, not built yet or after those above.")
    return "\n".join(lines)

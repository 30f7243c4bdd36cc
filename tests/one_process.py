"""Does the jobs of ./study.yaml in this one process, since a tiny study spends nearly all its time on imports."""

from pathlib import Path

from seedlens.pipeline.job import carry_out
from seedlens.pipeline.status import judged


def finish():
    """False if a search has just found its winner, which changes the orders of the jobs after it."""
    run = judged(Path("study.yaml"))
    for order, verdict in zip(run.orders(), run.verdicts.values(), strict=True):
        if not verdict.record:
            for name in order.task.output_names:
                Path(order.results, name).parent.mkdir(parents=True, exist_ok=True)
            carry_out(order, threads=1)
            if order.task.script == "search_winner":
                return False
    return True


while not finish():
    pass

"""The verdict in plain sentences, for the top of the report and for the terminal."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import pandas as pd

from seedlens.analyses.consensus.section import seeds_needed_range
from seedlens.analyses.results import Results
from seedlens.stats.class_mean import FEWEST_TEXTS
from seedlens.stats.consensus import TARGET_R
from seedlens.stats.jackknife import FEWEST_MODELS

# From here up, untrained models agree so well that a reader could take it for a finding.
_HIGH_UNTRAINED_R = 0.5


class Verdict(NamedTuple):
    """Each part is a sentence or a few."""

    ruling: str
    grounds: str
    seeds: str
    cautions: str

    def as_text(self, model: str) -> str:
        return "\n".join([f"Verdict for {model}: {self.ruling}", *(f"  {part}" for part in self[1:] if part)]) + "\n"


def verdict_for(results: Results, model: str, is_measured: bool) -> Verdict:
    """`is_measured` is False if the study turns faithfulness off."""
    methods = results.rows("verdict", model=model).set_index("method")
    method = results.followed(model)
    row = methods.loc[method]
    if row["recommended"]:
        ruling = f"Use {method}."
        grounds = " ".join(_grounds(methods, method))
    else:
        ruling = "No method is recommended."
        grounds = f"{_why_none(row, is_measured)} Where one method is needed, {method} is used; it is not vouched for."
    return Verdict(
        ruling=ruling,
        grounds=grounds,
        seeds=" ".join(_seeds(results, model, method)) if row["learned"] else "",
        cautions=" ".join(_cautions(results, model, methods)) if row["learned"] else "",
    )


def _grounds(methods: pd.DataFrame, method: str) -> Iterator[str]:
    row = methods.loc[method]
    yield (
        f"Taking away its top words costs a decision {row['over_random']:.2f} more probability than taking away "
        f"random ones (95% interval {row['over_random_low']:.2f} to {row['over_random_high']:.2f})."
    )
    rivals = methods.index[methods["in_the_lead"]].drop(method)
    if len(rivals):
        reason = "the more stable" if len(rivals) == 1 else "the most stable"
        choice = "" if math.isnan(row["pairwise_r"]) else f", and it is {reason}"
        yield f"Its faithfulness cannot be told from that of {_either(rivals)}{choice}."
    elif len(methods) > 1 and methods["over_random"].idxmax() == method:
        yield f"It is the most faithful of the {len(methods)} methods."
    if row["seeds"] < FEWEST_MODELS:
        judged = "model that was" if row["seeds"] == 1 else f"{row['seeds']} models that were"
        yield f"This holds for the {judged} judged; it takes four to speak of other seeds."


def _why_none(row: pd.Series, is_measured: bool) -> str:
    if not row["learned"]:
        return "The models are not shown to do better than chance, so their maps may say nothing about the task."
    if not is_measured:
        return "Faithfulness was not measured, since faithfulness.seeds is 0."
    if row["texts"] < FEWEST_TEXTS:
        return "Too few texts could be judged: raise explain.texts and faithfulness.texts, or add test texts."
    return f"On {row['texts']} texts, no method's top words are shown to matter more to a decision than random ones."


def _seeds(results: Results, model: str, method: str) -> Iterator[str]:
    headline = results.headline(model, method)
    if headline is None:
        yield "Whether another seed would repeat its maps is not known: no text has maps from two equivalent models."
        return
    untrained = results.rows("controls", model=model, method=method)["untrained_r"].item()
    baseline = "" if math.isnan(untrained) else f", against {untrained:z.2f} for models that were never fine-tuned"
    yield f"Two seeds' maps by {method} correlate at r = {headline['pairwise_r']:z.2f}{baseline}."

    needed = headline["seeds_needed"]
    if math.isnan(needed):
        yield "They share nothing, so no number of seeds would give a repeatable map."
        return
    interval = seeds_needed_range(headline)
    sureness = f"95% interval {interval}" if interval else "a rough figure, from under four models"
    advice = "one seed is enough" if needed == 1 else f"average {needed:,.0f} seeds"
    yield f"For a map that other seeds would repeat at r = {TARGET_R}, {advice} ({sureness})."


def _cautions(results: Results, model: str, methods: pd.DataFrame) -> Iterator[str]:
    """What not to conclude."""
    for method in methods.index[methods["recommended"]]:
        doubtful = _classes_in_doubt(results, model, method)
        if doubtful:
            yield f"For texts classed as {_either(doubtful)}, even {method} is not shown to beat random words."
        unproven = methods.index[~methods["beats_random"]]
        if len(unproven):
            yield f"Do not rely on {_either(unproven)}: not shown to beat random words."
    controls = results.rows("controls", model=model)
    agreeing = controls["method"][controls["untrained_r"] >= _HIGH_UNTRAINED_R]
    if len(agreeing):
        yield f"Agreement between seeds is no evidence for {_either(agreeing)}: untrained models agree too."
    yield "A map shows what these models use, not what makes a label true."


def _classes_in_doubt(results: Results, model: str, method: str) -> list[str]:
    """The classes in which the method beats a random ranking under neither perturbation."""
    doubtful = results.rows("class_verdict", model=model, method=method, beats_random=False)
    return [f"“{label}”" for label in doubtful["label"]]


def _either(names: Iterable[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} or {last}" if first else last

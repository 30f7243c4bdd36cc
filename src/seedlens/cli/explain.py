"""`seedlens explain`: explanations in the terminal, as JSON, or as a page."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.text import Text

from seedlens.api.explanation import Explanation
from seedlens.api.study import Study
from seedlens.drawing.colours import BLUE, DARKEST, PURPLE, channels
from seedlens.drawing.terminal import printable
from seedlens.errors import InputError
from seedlens.report.environment import environment
from seedlens.stats.maps import normalise
from seedlens.storage.atomic import write_text
from seedlens.storage.layout import Layout

_TOP_WORDS = 5


def explain_texts(
    source: str, texts: list[str], method: str, language: str | None, model: str | None, seed: int | None
) -> Sequence[Explanation]:
    if Layout(Path(source)).models.is_dir():
        study = Study.open(source)
        return (
            study.explain(texts, model, method) if seed is None else study.explainer(seed, model).explain(texts, method)
        )
    if model is not None or seed is not None:
        raise InputError(f"--model and --seed choose within a study's folder, and {source} is not one. Leave them out.")
    from seedlens.api.explainer import Explainer

    return Explainer.from_pretrained(source, language).explain(texts, method)


def as_json(explanations: Sequence[Explanation]) -> str:
    return json.dumps([found.to_dict() for found in explanations], allow_nan=False)


def write_file(path: Path, explanations: Sequence[Explanation]) -> None:
    page = environment().get_template("explanations.html")
    write_text(
        path, as_json(explanations) if path.suffix.lower() == ".json" else page.render(explanations=explanations)
    )


def show(explanations: Sequence[Explanation]) -> None:
    console = Console(soft_wrap=True)
    for found in explanations:
        values, coloured = normalise(found.relevance), Text(printable(found.text))
        for (start, end), value in zip(found.spans, values, strict=True):
            coloured.stylize(_style(value), start, end)
        top = [i for i in np.argsort(-values, kind="stable")[:_TOP_WORDS] if values[i] > 0]
        console.print(Text(printable(found.summary), "bold"))
        console.print(coloured)
        console.print(Text(printable("Top words: " + ", ".join(f"{found.words[i]} {values[i]:.2f}" for i in top))))
        if found.truncated:
            console.print(
                f"The model never saw the last {found.unseen_words} words, which are dimmed.", highlight=False
            )
        console.print()


def _style(value: float) -> str:
    if np.isnan(value):
        return "dim italic"
    shade = 255 + DARKEST * abs(value) * np.subtract(channels(PURPLE if value < 0 else BLUE), 255)
    return "{}black on rgb({:.0f},{:.0f},{:.0f})".format("underline " * bool(value < 0), *shade)

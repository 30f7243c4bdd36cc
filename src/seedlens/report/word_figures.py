"""The paper's Figures 1 to 3: relevance on the words of example texts."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from seedlens.analyses.stability.examples import Example, linguistic_example
from seedlens.corpus.word_table import Text
from seedlens.drawing.colours import BLUE, DARKEST, ORANGE, PURPLE
from seedlens.drawing.style import PALE_BLUE, WIDTH, say_why_empty

SEEDS_SHOWN = 4
_BOXES = 60
_MAP_WORDS = 150
_LINE_CHARACTERS = 100
_LINE_INCHES = 0.19


def _seen(example: Example, most: int) -> tuple[list[int], str]:
    """The first words that the models saw, and a title that says if there are more."""
    seen = np.flatnonzero(np.isfinite(example.maps).any(axis=0))[:most].tolist()
    title = f"Text {example.text.text_id[:24]}, classed as {example.prediction[:24]}"
    return seen, title + (f" (first {len(seen)} words)" if len(seen) < len(example.text.spans) else "")


def draw_boxplots(figure: Figure, examples: Sequence[Example]) -> None:
    if not examples:
        say_why_empty(figure)
        return
    shown = [_seen(example, _BOXES) for example in examples]
    rows = max(len(seen) for seen, _ in shown)
    figure.set_size_inches(WIDTH, 0.9 + 0.15 * rows)
    for axes, example, (seen, title) in zip(
        figure.subplots(1, len(examples), squeeze=False)[0], examples, shown, strict=True
    ):
        words = example.text.words
        axes.boxplot(
            [values[np.isfinite(values)] for values in example.maps.T[seen]],
            orientation="horizontal",
            tick_labels=[words[i][:20] for i in seen],
            widths=0.65,
            patch_artist=True,
            boxprops={"facecolor": PALE_BLUE, "edgecolor": BLUE},
            medianprops={"color": "black"},
            whiskerprops={"color": BLUE},
            showcaps=False,
            flierprops={"markersize": 2, "markeredgecolor": BLUE},
        )
        axes.set(
            xlabel="Relevance (each map's largest = 1)",
            xlim=(min(0, np.nanmin(example.maps)) - 0.02, 1.02),
            ylim=(rows + 0.6, 0.4),
        )
        axes.set_title(title.replace(" (", "\n("))
        axes.tick_params(axis="y", length=0, labelsize=8)


def _flow(text: Text, indices: Sequence[int]) -> Iterator[tuple[int, int, int, str]]:
    """Each word's index, line and column in a fixed-width paragraph, and its characters."""
    line = column = 0
    words, spaces = text.words, text.spaced.tolist()
    for i in indices:
        word = words[i][:_LINE_CHARACTERS]
        column += spaces[i]
        if column + len(word) > _LINE_CHARACTERS:
            line, column = line + 1, 0
        yield i, line, column, word
        column += len(word)


def draw_maps(figure: Figure, examples: Sequence[Example], linguistic_maps: Path, most_seeds: int) -> None:
    """The first example, as several seeds and LING-LR see it."""
    if not examples:
        say_why_empty(figure)
        return
    example = examples[0]
    linguistic = linguistic_example(linguistic_maps, example.text.text_id)
    panels = [
        (f"Seed {seed}", BLUE, found) for seed, found in zip(example.seeds[:most_seeds], example.maps, strict=False)
    ]
    panels.append((f"LING-LR, classed as {linguistic.label[:24]}", ORANGE, linguistic.relevance))
    seen, title = _seen(example, _MAP_WORDS)
    placed = list(_flow(example.text, seen))
    lines = placed[-1][1] + 1
    figure.set_size_inches(WIDTH, 0.35 + len(panels) * (0.35 + lines * _LINE_INCHES))
    figure.suptitle(title, fontsize=9)
    points = 72 * (WIDTH - 0.1) / _LINE_CHARACTERS / 0.602  # DejaVu Sans Mono is 0.602 em wide
    for axes, (name, colour, relevance) in zip(figure.subplots(len(panels)), panels, strict=True):
        for i, line, column, word in placed:
            shade = to_rgba(PURPLE if relevance[i] < 0 else colour, DARKEST * abs(np.nan_to_num(relevance[i])))
            axes.add_patch(Rectangle((column, line + 0.05), len(word), 0.9, facecolor=shade))
            axes.text(column, line + 0.72, word, family="DejaVu Sans Mono", size=points, in_layout=False)
        axes.set(xlim=(0, _LINE_CHARACTERS), ylim=(lines, 0), title=name)
        axes.set_axis_off()

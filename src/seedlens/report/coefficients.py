"""The figure of a linguistic model's coefficients."""

import pandas as pd
from matplotlib.figure import Figure

from seedlens.drawing.colours import ORANGE
from seedlens.drawing.style import GREY, WIDTH

_MOST_CLASSES = 6


def draw_coefficients(figure: Figure, coefficients: pd.DataFrame) -> None:
    """One panel for each class; of two classes the second alone, since the first is its mirror image."""
    labels = list(coefficients["label"].unique())
    shown = labels[1:] if len(labels) == 2 else labels[:_MOST_CLASSES]
    table = coefficients.pivot(index=["feature", "added"], columns="label", values="coefficient")
    table = table.sort_values(shown[0]).reset_index(level="added", names=["feature", "is added"])
    figure.set_size_inches(WIDTH, 1.1 + 0.17 * len(table))
    for axes, label in zip(
        figure.subplots(1, len(shown), sharex=True, sharey=True, squeeze=False)[0], shown, strict=True
    ):
        for added, colour, name in ((False, GREY, "in LING-LR"), (True, ORANGE, "added")):
            if (chosen := table["is added"] == added).any():
                rows = chosen.to_numpy().nonzero()[0]
                axes.barh(rows, table[label][chosen], color=colour, label=name if label == shown[0] else None)
        axes.tick_params(axis="x", labelrotation=90 * (len(shown) > 3))
        axes.axvline(0, color="black", linewidth=0.6)
        axes.set_yticks(range(len(table)), [name[:50] for name in table.index], fontsize=8)
        axes.set(ylim=(-0.7, len(table) - 0.3))
        if len(labels) == 2:
            axes.set_title(f"← {labels[0][:24]}", loc="left")
        axes.set_title(f"{label[: 24 // len(shown) + 6]} →", loc="right")
    figure.supxlabel("Change in the logit for one standard deviation of the feature", fontsize=9)
    if len(labels) > _MOST_CLASSES:
        figure.suptitle(f"The first {_MOST_CLASSES} of {len(labels)} classes", fontsize=9)
    if table["is added"].any():
        figure.legend(loc="outside upper right", ncols=2)

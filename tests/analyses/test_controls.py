"""The controls, on maps whose correlations are known. Run this file for the longer simulation in docs/trust.md."""

import numpy as np
import pytest

from seedlens.analyses.controls.maps import ControlMaps, read_controls, write_controls
from seedlens.analyses.controls.tables import Shares, control_row, function_shares, function_words, stop_words_of
from seedlens.corpus.word_table import Text
from seedlens.explain.store import TextMaps

WORDS = 20


def simulated(random, texts, shared, copies=4):
    """Maps that have about the share `shared` of their variance in common. It differs between copies and texts."""
    of_copies = np.sqrt(shared + random.uniform(-0.1, 0.1, (copies, 1)))
    controls = []
    for _ in range(texts):
        common = random.normal(size=WORDS) * random.uniform(0.7, 1.3)
        untrained = of_copies * common + np.sqrt(1 - of_copies**2) * random.normal(size=(copies, WORDS))
        # A random head points along the trained one or against it.
        redrawn = random.choice([-1, 1], p=[1 - shared, shared]) * common + 0.5 * random.normal(size=WORDS)
        controls.append(ControlMaps(common, redrawn, untrained))
    return controls


def row_of(controls):
    return control_row("m", "method", controls, Shares(0, 0), stop_words=0)


def coverage(shared, studies):
    """How often each of the two intervals holds the mean over all the studies."""
    random = np.random.default_rng(0)
    rows = [row_of(simulated(random, 30, shared)) for _ in range(studies)]
    untrained = np.mean([row.untrained_r for row in rows])
    head = np.mean([row.randomised_head_r for row in rows])
    return (
        np.mean([row.untrained_low <= untrained <= row.untrained_high for row in rows]),
        np.mean([row.randomised_head_low <= head <= row.randomised_head_high for row in rows]),
    )


def test_intervals_cover():
    assert min(coverage(0.5, studies=200)) >= 0.92


def test_the_correlations_are_numpys_and_skip_unseen_words(tmp_path):
    controls = simulated(np.random.default_rng(0), 6, 0.7)
    for text in controls:
        for maps in text:
            maps[..., -2:] = np.nan
    write_controls(tmp_path / "maps.parquet", controls)
    row = row_of(read_controls(tmp_path / "maps.parquet"))
    pairs = np.triu_indices(4, 1)
    assert row.untrained_r == pytest.approx(np.mean([np.corrcoef(text.untrained[:, :-2])[pairs] for text in controls]))
    by_text = [np.corrcoef(text.trained[:-2], text.redrawn[:-2])[0, 1] for text in controls]
    assert row.randomised_head_r == pytest.approx(np.mean(by_text))


def test_without_a_pretrained_source_only_the_head_is_measured(tmp_path):
    write_controls(tmp_path / "maps.parquet", simulated(np.random.default_rng(0), 6, 0.8, copies=0))
    row = row_of(read_controls(tmp_path / "maps.parquet"))
    assert np.isnan(row.untrained_r) and np.isfinite(row.randomised_head_r)


def test_punctuation_and_stop_words_are_counted_among_top_words_and_in_the_text():
    text = Text("t", "The vote , absurd", "", np.array([[0, 3], [4, 8], [9, 10], [11, 17]]))
    assert function_words(text, stop_words_of("xx")).tolist() == [False, False, True, False]
    marks = {"t": function_words(text, stop_words_of("en"))}
    maps = np.array([[4, 1, 3, 2], [4, 3, 1, 2]], float)
    assert function_shares([TextMaps("t", np.zeros(2), maps)], marks, top=2) == (0.75, 0.5)


if __name__ == "__main__":
    for share in (0.15, 0.5, 0.8):
        print(f"shared {share}: coverage {coverage(share, studies=2000)}")

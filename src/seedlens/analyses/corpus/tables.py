"""What preparing the corpus kept and dropped, as tables."""

from collections import Counter

import pandas as pd

from seedlens.corpus.prepare import Corpus


def summary_tables(corpus: Corpus) -> dict[str, pd.DataFrame]:
    counts = {split: Counter(row.label for row in rows) for split, rows in corpus.splits.items()}
    sizes = [(split, label, counts[split][label]) for split in counts for label in corpus.labels]
    dropped = [(row.path.name, row.line, reason, row.label, row.text[:200]) for row, reason in corpus.dropped]
    return {
        "corpus": pd.DataFrame(sizes, columns=["split", "label", "texts"]),
        "dropped": pd.DataFrame(dropped, columns=["file", "line", "reason", "label", "text"]),
    }

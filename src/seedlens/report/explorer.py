"""The data of the report's text explorer: as many explained texts as fit, with their maps at 8 bits a word."""

import base64
import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seedlens.analyses.equivalent import equivalent_seeds
from seedlens.complexity.store import read_key_sets
from seedlens.corpus.word_table import read_words
from seedlens.explain.store import TextMaps, read_explanations
from seedlens.linguistic.feature import BASIC, DEFAULT_MAP
from seedlens.stats.agreement import correlations, pair_mean
from seedlens.stats.arrays import Floats
from seedlens.stats.consensus import consensus
from seedlens.stats.maps import comparable, in_majority, normalise
from seedlens.storage.formats import write_stamped
from seedlens.storage.layout import Layout

_MOST_BYTES = 12_000_000
_MOST_WORDS = 2000  # of one text; no model sees more than the first few hundred
_SEEDS_SHOWN = 4
_UNSEEN = -128


def write_explorer(layout: Layout, seeds: Mapping[str, list[int]], methods: Sequence[str], key_sets: bool) -> None:
    """A model with no equivalent seed shows them all."""
    seeds = {model: equivalent_seeds(layout.table("subsets"), model) or every for model, every in seeds.items()}
    by_model = [_model_views(layout, model, chosen, methods, key_sets) for model, chosen in seeds.items()]
    texts, held, size = read_words(layout.explained), [], 0
    linguistic = read_explanations([layout.linguistic_maps(BASIC, DEFAULT_MAP)])
    for text, of_linguistic, *views in zip(texts, linguistic, *by_model, strict=True):
        words = [" " * apart + word for apart, word in zip(text.spaced.tolist(), text.words, strict=True)]
        linguistic_map = _packed(normalise(of_linguistic.maps[0])[:_MOST_WORDS])
        entry = {
            "id": text.text_id,
            "label": text.label,
            "words": words[:_MOST_WORDS] + [" […]"] * (len(words) > _MOST_WORDS),
            "linguistic": {"label": of_linguistic.labels[0], "map": linguistic_map},
            "models": views,
        }
        if (size := size + len(json.dumps(entry, separators=(",", ":")))) > _MOST_BYTES:
            break
        held.append(entry)
    models = [{"name": model, "seeds": chosen} for model, chosen in seeds.items()]
    write_stamped(layout.explorer, {"models": models, "methods": methods, "explained": len(texts), "texts": held})


def _model_views(
    layout: Layout, model: str, seeds: list[int], methods: Sequence[str], key_sets: bool
) -> Iterator[dict[str, Any]]:
    shown = seeds[:_SEEDS_SHOWN]
    found = read_key_sets({seed: layout.key_sets(model, seed) for seed in shown if key_sets})
    by_text = {
        text_id: [{"words": list(map(int, row.words)), "after": row.label_after if row.size else None} for row in rows]
        for text_id, rows in ((text_id, rows.itertuples()) for text_id, rows in found.groupby("text_id"))
    }
    readers = [read_explanations([layout.explanations(model, method, seed) for seed in seeds]) for method in methods]
    for by_method in zip(*readers, strict=True):
        labels = by_method[0].labels
        agreeing = in_majority(labels)
        yield {
            "label": labels[agreeing][0],
            "agreeing": int(agreeing.sum()),
            "labels": labels[: len(shown)].tolist(),
            "keySets": by_text.get(by_method[0].text_id),
            "methods": [_method_view(text, agreeing) for text in by_method],
        }


def _method_view(text: TextMaps, agreeing: NDArray[np.bool_]) -> dict[str, Any]:
    maps, found, varying = normalise(text.maps), consensus(text.maps[agreeing]), comparable(text.maps[agreeing])[1]
    return {
        "r": round(pair_mean(correlations(varying)), 3) if len(varying) > 1 else None,
        "seeds": list(map(_packed, maps[:_SEEDS_SHOWN])),
        "mean": _packed(found.mean),
        "lowest": _packed(maps[agreeing].min(axis=0)),
        "highest": _packed(maps[agreeing].max(axis=0)),
        "reliable": np.flatnonzero(found.reliable).tolist(),
    }


def _packed(values: Floats) -> str:
    """Hundredths as signed bytes, less the unseen end."""
    hundredths = np.nan_to_num((100 * values).round(), nan=_UNSEEN).astype(np.int8)
    return base64.b64encode(hundredths.tobytes().rstrip(np.int8(_UNSEEN).tobytes())).decode()

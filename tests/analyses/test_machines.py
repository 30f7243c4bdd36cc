import re

import numpy as np
import pytest
from safetensors.numpy import save_file

from seedlens.analyses.machines.tables import machine_table
from seedlens.analyses.results import Results
from seedlens.report.sections import sections_by_place
from seedlens.storage.files import Files
from seedlens.storage.formats import stamp
from seedlens.storage.layout import Layout
from seedlens.storage.tables import write_table

OLDER = {"device": "cpu", "threads": 1, "torch": "2.10"}
LAPTOP = OLDER | {"processor": "AVX2", "libraries": {"transformers": "5.27.1", "numpy": "2.6.0"}}


@pytest.fixture
def trained(tmp_path):
    """The results of models whose seeds, from 0, have these training records."""

    def trained(**records_by_model):
        layout = Layout(tmp_path)
        weights = []
        for model, records in records_by_model.items():
            for seed, record in enumerate(records):
                path = layout.weights(model, seed)
                path.parent.mkdir(parents=True, exist_ok=True)
                save_file({"bias": np.zeros(1)}, path, {"seedlens": stamp({"training": record})})
                weights.append(path)
        layout.tables.mkdir()
        write_table(layout.table("machines"), machine_table(layout.files(weights)))
        return Results(layout.files([layout.table("machines")]), Files([]), Files([]))

    return trained


def warning(results, model="bert"):
    """The text of the model's warning, with its tags taken out."""
    sections = sections_by_place({"results": results})["warnings"]
    (section,) = [section for section in sections if section.analysis == "machines"]
    return " ".join(re.sub("<[^>]*>", "", section.render(model)).split())


def test_the_table_has_a_row_for_each_seed(trained):
    results = trained(bert=[LAPTOP, OLDER], other=[{}])
    assert results.tables.one(name="machines").read_text().splitlines() == [
        "model,seed,device,processor,threads,torch,libraries",
        "bert,0,cpu,AVX2,1,2.10,numpy==2.6.0 transformers==5.27.1",
        "bert,1,cpu,,1,2.10,",
        "other,0,,,,,",
    ]


def test_the_warning_names_what_differs_and_the_remedy(trained):
    gpu = LAPTOP | {"device": "cuda", "processor": "NVIDIA H100"}
    assert warning(trained(bert=[LAPTOP, gpu, LAPTOP])) == (
        "The seeds of bert were not all trained alike. "
        "The device differs: cpu for seeds 0, 2; cuda for seed 1. "
        "The processor differs: AVX2 for seeds 0, 2; NVIDIA H100 for seed 1. "
        "Part of the disagreement between these models may come from that, and not from the seed. "
        "Run the study with --forcerun train to train them all in one place."
    )


@pytest.mark.parametrize(
    ("change", "sentence"),
    [
        ({"torch": "2.1"}, "The version of torch differs: 2.10 for seed 0; 2.1 for seed 1."),
        ({"threads": 4}, "The number of threads differs: 1 for seed 0; 4 for seed 1."),
        ({"libraries": {"numpy": "2.5.0"}}, "The version of numpy differs: 2.6.0 for seed 0; 2.5.0 for seed 1."),
    ],
)
def test_one_difference_is_named_alone(trained, change, sentence):
    assert f"alike. {sentence} Part of" in warning(trained(bert=[LAPTOP, LAPTOP | change, {}]))


def test_what_is_not_recorded_is_no_difference(trained):
    assert warning(trained(bert=[LAPTOP, OLDER, {}, LAPTOP])) == ""


def test_only_the_seeds_of_one_model_are_compared(trained):
    results = trained(bert=[LAPTOP, LAPTOP], other=[LAPTOP | {"device": "cuda"}])
    assert warning(results) == ""
    assert warning(results, "a model with no trained seeds") == ""

"""Write one linguistic model's attention maps, for the texts that the transformers explain."""

from pathlib import Path

from seedlens.analyses.linguistic.applying import explain, write_maps
from seedlens.linguistic.model import LinguisticModel
from seedlens.linguistic.tagged import read_tagged
from seedlens.storage.files import Files
from seedlens.storage.parquet import read_parquet


def main(model: Path, tags: Path, texts: Path, out: Files) -> None:
    classifier = LinguisticModel.load(model)
    tagged = read_tagged(tags)
    text_ids = read_parquet(texts, ["text_id"])["text_id"].to_pylist()
    for method, path in out.by("method").items():
        write_maps(path, text_ids, explain(classifier, tagged, method, text_ids))

"""Hashes that must change with meaning, and with nothing else."""

import numpy as np
import pyarrow.parquet as pq
import pytest

from seedlens.errors import InputError
from seedlens.pipeline.fingerprint import code_hash
from seedlens.pipeline.progress import failure_cause
from seedlens.pipeline.study_file import refuse_repeated_keys
from seedlens.storage.checksums import Checksums, checksum
from seedlens.storage.content import content_hash
from seedlens.storage.parquet import write_parquet

CODE = '''\
import torch


class Scale:
    factor = 0


def explain(model, ids, target=None):
    """Saliency."""
    print(f"{ids!r:>10} {'é'}")
    return [torch.norm(x, 2)[1:] for x in model.embed(ids) if x is not None]
'''


def hash_of(code, folder):
    path = folder / f"{len(list(folder.iterdir()))}.py"
    path.write_text(code)
    return code_hash(path)


def test_the_hash_of_code_is_the_same_on_every_python(tmp_path):
    assert hash_of(CODE, tmp_path)[:16] == "27905c343c597fc0"  # as on 3.11 and 3.14


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ('"""Saliency."""', "# Other words.", True),
        ("import torch", "lazy import torch", True),
        ("(x, 2)", "(\n        x,\n        (2),\n    )", True),
        ("(x, 2)", "(x, 2.0)", False),
        ("factor = 0", "factor = False", False),
        ("factor = 0", "factor = '0'", False),
        ("target=None", "target", False),
        ("[1:]", "[:1]", False),
    ],
)
def test_the_hash_of_code_follows_its_meaning(tmp_path, old, new, is_same):
    assert (hash_of(CODE.replace(old, new), tmp_path) == hash_of(CODE, tmp_path)) == is_same


def test_texts_are_known_by_their_content_however_they_are_written(tmp_path):
    def content(path):
        return content_hash(path, "corpus/words/test.parquet", checksum(path))

    def written(texts, spans, language="fr"):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.parquet"
        write_parquet(
            path, {"text": texts, "spans": [np.array(row, np.int32) for row in spans]}, {"language": language}
        )
        return path

    first = written(["a b", "c"], [[0, 1, 2, 3], [0, 1]])
    pq.write_table(pq.read_table(first), again := tmp_path / "again.parquet", row_group_size=1, compression="gzip")
    assert checksum(again) != checksum(first) and content(again) == content(first)
    assert content(first)[:16] == "9f024bea018b1c11"  # trained models are stored under such hashes
    others = [
        written(["a", "b c"], [[0, 1, 2, 3], [0, 1]]),
        written(["a b", "c"], [[0, 1], [2, 3, 0, 1]]),
        written(["a b", "c"], [[0, 1, 2, 3], [0, 1]], "en"),
    ]
    assert len({content(first), *map(content, others)}) == 4


def test_a_checksum_is_remembered_only_while_its_file_is_untouched(tmp_path, monkeypatch):
    path = tmp_path / "weights"
    path.write_bytes(b"one")
    checksums = Checksums(tmp_path / "memory.json")
    first = checksums.of(path)
    checksums.save()
    monkeypatch.setattr("seedlens.storage.checksums.checksum", lambda path: "read again")
    assert Checksums(tmp_path / "memory.json").of(path) == first
    path.write_bytes(b"other")
    assert Checksums(tmp_path / "memory.json").of(path) == "read again"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("training: {epochs: 1}\nseeds: 2\ntraining: {batch_size: 8}", "`training` twice, on lines 1 and 3"),
        ("models:\n  a: x\n  'a': y", "`a` twice, on lines 2 and 3"),
        ("corpus: {relabel: {1: a, '1': b}}", "`1` twice, on line 1"),
        ('{\n\t"seeds": 1,\n\t"seeds": 2\n}', "`seeds` twice, on lines 2 and 3"),
    ],
)
def test_a_key_given_twice_is_refused_at_any_depth(tmp_path, text, message):
    (path := tmp_path / "study.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        refuse_repeated_keys(path)


def test_a_key_may_override_an_anchor_or_stand_in_two_sections(tmp_path):
    text = "models:\n  a: &a {source: x, seeds: 2}\n  b: {<<: *a, seeds: 3}\nseeds: 4\nseeds_again: 4"
    (path := tmp_path / "study.yaml").write_text(text)
    refuse_repeated_keys(path)
    path.write_text(text.replace("_again", ""))
    with pytest.raises(InputError, match="lines 4 and 5"):
        refuse_repeated_keys(path)


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        ("Python: a\nTook 1 s\nError: a.csv is damaged", "Error: a.csv is damaged"),
        ("Python: a\nInterrupted.\nTook 1 s", "It was interrupted."),
        ("Python: a\nTook 1 s\nTraceback:\n  raise Error\nException: odd", "Exception: odd"),
        ("python: Error while finding module", "python: Error while finding module"),
        ("Python: a\nepoch 1", "It was killed"),
    ],
)
def test_a_failure_is_given_its_own_cause(log, cause):
    assert failure_cause(log, None).startswith(cause)

import pandas as pd
import pytest
from support import outside_data, write_csv
from typer.testing import CliRunner

from seedlens.cli.app import app
from seedlens.errors import InputError

HEADER = ["seed", "text_id", "position", "word", "relevance"]
MAPS = [[seed, "t", i, word, (seed + 2) * (i + 1) % 7] for seed in range(3) for i, word in enumerate(["NA", "b", ","])]


@pytest.fixture
def table(tmp_path):
    def table(name, *arguments):
        result = CliRunner().invoke(app, [*map(str, arguments), "--out", str(tmp_path / "out")], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return pd.read_csv(tmp_path / "out" / "tables" / f"{name}.csv")

    return table


def test_the_papers_table_1(table):
    found = table("equivalence", "equivalence", outside_data("paper/accuracies.csv"), "--test-size", 1000)
    found = found.set_index(["subset", "size"])
    assert found["p"]["all", 200] == pytest.approx(2.8e-7, abs=5e-9)
    assert found["p"]["closest", 150] == pytest.approx(0.019, abs=5e-4)
    assert found["p"]["closest", 100] == pytest.approx(0.1466, abs=5e-5)
    assert [found["p"]["best", size] for size in (150, 100, 50)] == pytest.approx([0.0058, 0.0264, 0.0695], abs=5e-5)
    assert (found["min"]["closest", 50], found["max"]["closest", 50]) == (0.956, 0.958)


def test_the_papers_explanations(table):
    found = table("stability", "analyze", outside_data("paper/explanations.csv")).set_index("text_id")
    assert len(found) == 10 and set(found["subset"]) == {"all"} and set(found["size"]) == {200}
    found = found.loc[["t0", "t5", "t7"]]
    assert found["words"].tolist() == [23, 49, 51]
    assert found["split_half_r"].tolist() == pytest.approx([0.226, 0.506, 0.491], abs=0.005)
    assert found["pairwise_r"].tolist() == pytest.approx([0.399319, 0.630847, 0.662802], abs=1e-6)
    assert found["snr"].tolist() == pytest.approx([0.290594, 1.021153, 0.961947], abs=1e-6)


@pytest.mark.parametrize("cells", [["0.5", "0.905", "0.91"], ["50", "90,5", "91"], ["50 %", "90.5%", "91,0 %"]])
def test_accuracies_however_written(table, tmp_path, cells):
    path = write_csv(tmp_path / "a.csv", [["Seed", "Accuracy"], *enumerate(cells)], delimiter=";")
    found = table("equivalence", "equivalence", path, "--test-size", 200, "--majority-share", 0.5)
    assert found.iloc[-1][["subset", "size", "min", "max"]].tolist() == ["equivalent", 2, 0.905, 0.91]


def test_the_order_of_rows_does_not_matter(table, tmp_path):
    found = [
        table("stability", "analyze", write_csv(tmp_path / "e.csv", [HEADER, *rows])) for rows in (MAPS, MAPS[::-1])
    ]
    pd.testing.assert_frame_equal(*found)
    assert found[0][["maps", "words"]].to_numpy().tolist() == [[3, 3]]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([[0, 0.9], [1, 91]], "line 2: fractions and percentages are mixed"),
        ([[0, 0.9], [0, 0.8]], "line 3: this seed is listed twice"),
        ([[0, "good"]], "line 2: accuracy is 'good'"),
        ([[0, 0.9], [1, ""]], "line 3: the accuracy must be"),
    ],
)
def test_bad_accuracies(table, tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        table("", "equivalence", write_csv(tmp_path / "a.csv", [["seed", "accuracy"], *rows]), "--test-size", 9)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (MAPS[:3], "one seed"),
        (MAPS[:-1], "line 4: another seed has no row"),
        ([*MAPS, MAPS[0]], "line 11: this seed scores this position twice"),
        ([*MAPS[:-1], [2, "t", 2, "other", 1]], "line 10: another seed has a different word"),
    ],
)
def test_bad_explanations(table, tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        table("", "analyze", write_csv(tmp_path / "e.csv", [HEADER, *rows]))


def test_analyze_writes_the_consensus(table, tmp_path):
    words = table("consensus_words", "analyze", write_csv(tmp_path / "e.csv", [HEADER, *MAPS]))
    assert words["mean"].tolist() == pytest.approx(
        [(2 / 6 + 3 / 6 + 4 / 5) / 3, (4 / 6 + 1 + 1 / 5) / 3, 7 / 9], abs=1e-4
    )
    assert pd.read_csv(tmp_path / "out/tables/consensus.csv")["text_id"].tolist() == ["t"]


def test_a_studys_tables_are_not_overwritten(table, tmp_path):
    (tmp_path / "out" / "models").mkdir(parents=True)
    with pytest.raises(InputError, match="another --out"):
        table("", "analyze", write_csv(tmp_path / "e.csv", [HEADER, *MAPS]))

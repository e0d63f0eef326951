import csv

import pandas as pd

from aphash.pipeline.study import Study
from aphash.report.beyond import map_against_time, times
from aphash.report.markup import latex_table, markdown_table
from aphash.report.results import write_csv
from aphash.report.tables import Table, describe_changes, describe_leaders


def runs(*scores):
    return pd.DataFrame({"bits": 32, "map": scores}, dtype=float)


def test_cells_show_one_seed_several_or_none():
    table = Table(
        2, "Caption", "Variant", [("a", runs(70, 72, 74)), ("b", runs(75.5)), ("c", runs())], [32]
    )
    assert table._repr_markdown_().endswith("| a | 72.0 ± 2.0 |\n| b | 75.5 |\n| c | – |\n")
    assert describe_changes(table).endswith("against *a*: *b* +3.5.")
    assert describe_leaders(table).endswith("b at 32 bits (75.5).")


def test_names_stay_text(tmp_path):
    cells = pd.DataFrame({"Name": [r"=R&D_1 5% \x|<b>"], "mAP": [-1.5]})
    assert r"=R\&D\_1 5\% \textbackslash{}x\textbar{}\textless{}b" in latex_table(cells, "")
    assert r"| =R\&D\_1 5% \\x\|\<b\> | -1.5 |" in markdown_table(cells)
    write_csv(cells, tmp_path / "a.csv")
    assert [*csv.reader((tmp_path / "a.csv").read_text().splitlines())][1] == [
        "'" + cells.Name[0],
        "-1.5",
    ]


def test_times_from_two_machines_are_neither_added_nor_plotted_together():
    columns = ["method", "bits", "hardware", "train_seconds", "shared_seconds"]
    rows = [
        ("best-fast", 16, "GPU", 5, 4),
        ("best-fast", 32, "CPU", 50, 40),
        ("dch", 32, "CPU", 100, 0),
        ("csq", 32, "GPU", 10, 0),
    ]
    results = pd.DataFrame(rows, columns=columns).assign(
        variant="", protocol="standard", seed=0, map=80, encode_seconds=0
    )
    results["beyond_the_paper"] = results.method == "best-fast"
    study = Study("aircraft-20")
    assert "| GPU | 1 | 4 | 5 |\n| best-fast † | CPU | 1 | 40 | 50 |" in times(study, results)
    (axes,) = map_against_time(study, results).axes
    assert sorted(axes.collections[0].get_offsets()[:, 0]) == [50, 100]
    assert axes.get_xlabel().endswith("on CPU")

import csv

import pandas as pd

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

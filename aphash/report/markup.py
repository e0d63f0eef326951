"""Markdown and LaTeX in which names stay text."""

import re

import pandas as pd

LATEX = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    **{sign: "{" + sign + "}" for sign in "[]*"},  # after a line break they are its options
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "±": r"$\pm$",
    "–": "--",
    "†": r"\dag{}",
}


def markdown_text(text: object) -> str:
    return re.sub(r"([\\`*_\[\]<>|&$~#])", r"\\\1", " ".join(str(text).split()))


def latex_text(text: object) -> str:
    return " ".join(str(text).split()).translate(str.maketrans(LATEX))


def markdown_table(cells: pd.DataFrame, *, text: bool = False) -> str:
    """The first column is aligned left, and the others right unless they are `text`."""
    head, *body = ([*map(markdown_text, row)] for row in [cells.columns, *cells.to_numpy()])
    rule = [":--", *[":--" if text else "--:"] * (len(head) - 1)]
    return "".join(f"| {' | '.join(row)} |\n" for row in [head, rule, *body])


def latex_table(cells: pd.DataFrame, caption: str) -> str:
    """Needs the booktabs package."""
    head, *body = (
        " & ".join(map(latex_text, r)) + r" \\" for r in [cells.columns, *cells.to_numpy()]
    )
    columns = "l" + "r" * (len(cells.columns) - 1)
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{latex_text(caption)}}}",
        rf"\begin{{tabular}}{{{columns}}}",
        *(r"\toprule", head, r"\midrule", *body, r"\bottomrule"),
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"

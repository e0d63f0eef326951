"""A contact sheet of search results."""

from pathlib import Path

from PIL import Image, ImageDraw
from PIL.PngImagePlugin import PngInfo

from aphash.data.images import load_image
from aphash.errors import InputError
from aphash.files import replacing
lazy from aphash.app.searching import Match

CELL, CAPTION, GAP = 192, 36, 8
COLUMNS = 10  # of results; more wrap
MOST_CELLS = 2000
MARK = ("Software", "aphash")


def claim_sheet(path: Path, *, queries: int, k: int) -> None:
    if path.suffix.lower() != ".png":
        raise InputError(f"{path}: a sheet is a PNG, so its name must end in .png")
    if queries * k > MOST_CELLS:
        raise InputError(f"a sheet holds {MOST_CELLS} results at most; lower -k")
    if path.exists() and path.stat().st_size:
        with path.open("rb") as file:
            if "\0".join(MARK).encode() not in file.read(256):
                raise InputError(f"will not overwrite: {path} is not a sheet that aphash drew")


def _cell(path: Path, caption: str) -> Image.Image:
    cell = Image.new("RGB", (CELL, CELL + CAPTION), "white")
    pen = ImageDraw.Draw(cell)
    try:
        small = load_image(path, at_least=CELL)
        small.thumbnail((CELL, CELL))
        cell.paste(small, ((CELL - small.width) // 2, CELL - small.height))
    except InputError:
        pen.text((0, CELL // 2), "cannot be shown", "grey", font_size=13)
    pen.text((0, CELL + 2), caption.encode(errors="replace").decode(), "black", font_size=13)
    return cell


def draw_sheet(answers: list[tuple[Path, list[Match]]], path: Path) -> None:
    """Each query is at the left of its results."""
    results = len(answers[0][1])
    lines, across, down = -(-results // COLUMNS), CELL + GAP, CELL + CAPTION + GAP
    size = (min(results, COLUMNS) + 1) * across + 3 * GAP, len(answers) * lines * down + GAP
    sheet = Image.new("RGB", size, "white")
    for number, (query, matches) in enumerate(answers):
        top = GAP + number * lines * down
        sheet.paste(_cell(query, f"{query.name}\nquery"), (GAP, top))
        for place, match in enumerate(matches):
            line, column = divmod(place, COLUMNS)
            cell = _cell(match.path, f"{match.label or match.path.name}\ndistance {match.distance}")
            sheet.paste(cell, (3 * GAP + (column + 1) * across, top + line * down))
    notes = PngInfo()
    notes.add_text(*MARK)
    with replacing(path) as temporary:
        sheet.save(temporary, "PNG", pnginfo=notes)

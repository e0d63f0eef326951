"""The `aphash` command. Imports are lazy, so that `--help` is instant."""

import json
import logging
import sys
from pathlib import Path
from typing import Any

import click
lazy from tqdm import tqdm

import aphash
from aphash.errors import InputError
lazy from aphash.app.sheet import claim_sheet, draw_sheet
lazy from aphash.data.reading import read_each

PATH = click.Path(path_type=Path)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def _text(name: object) -> str:
    """A file name or a label cannot then break a line or steer the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(name))


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in the order of use

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(_text(error)) from None
        except BrokenPipeError:
            raise  # click ends quietly on it
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(_text(f"{where}{error.strerror or error}")) from None


class Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tqdm.write(_text(record.getMessage()), sys.stderr)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="aphash")
def main() -> None:
    """Search your own photos by example: fit, index, search.

    PHOTOS is class folders, with or without train/ and test/, or a CSV file of path and label.
    """
    logging.getLogger("aphash").handlers = [Notices()]
    logging.getLogger("aphash").propagate = False


@main.command()
@click.argument("photos", type=PATH)
def check(photos: Path) -> None:
    """Count classes; find unreadable files and duplicates."""
    found = aphash.check(photos)
    click.echo("train   test  class")
    for label, count in found.counts.items():
        click.echo(f"{count['train']:5}  {count['test']:5}  {_text(label)}")
    for group in found.duplicates:
        copies = (f"{_text(p.path)} ({_text(p.label)}, {p.split})" for p in group)
        click.echo(f"duplicates: {' = '.join(copies)}")
    click.echo(
        f"{len(found.counts)} classes, {sum(c.total() for c in found.counts.values())} photos,"
        f" {len(found.unreadable)} unreadable,"
        f" {len(found.duplicates)} sets of duplicates across classes or splits"
    )


@main.command()
@click.argument("photos", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, metavar="MODEL")
@click.option("--bits", type=click.IntRange(1, 1024), default=32, show_default=True)
@click.option(
    "--method",
    default="best-fast",
    show_default=True,
    help="Or best-accurate, aphash (the paper's), dch, dsh, dpsh, hashnet, csq, orthohash.",
)
def fit(photos: Path, output: Path, bits: int, method: str) -> None:
    """Train a model, and score it on held-out photos."""
    score = aphash.fit(photos, output, bits=bits, method=method)
    click.echo(f"Wrote {_text(output)}")
    click.echo(f"Held-out {score}" if score else "No held-out mAP: no class had a photo to spare")


@main.command()
@click.argument("model", type=PATH)
@click.argument("photos", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, metavar="INDEX")
def index(model: Path, photos: Path, output: Path) -> None:
    """Index any photos, labelled or not, or update their index."""
    done = aphash.build_index(model, photos, output)
    click.echo(
        f"{_text(output)} holds {done.photos} photos: {done.encoded} encoded,"
        f" {done.dropped} dropped, {done.unreadable} unreadable"
    )


@main.command()
@click.argument("index", type=PATH)
@click.argument("images", type=PATH, nargs=-1, required=True, metavar="IMAGE...")
@click.option("-k", type=click.IntRange(1), default=10, show_default=True, help="Results a query.")
@as_json
@click.option("--sheet", type=PATH, metavar="OUT.png", help="Also draw the results.")
def search(index: Path, images: list[Path], k: int, as_json: bool, sheet: Path | None) -> None:
    """Find the photos most like each image."""
    if sheet:
        claim_sheet(sheet, queries=len(images), k=k)
    opened = aphash.PhotoIndex(index)
    if len(images) == 1:  # its error is the command's own
        answers = [(images[0], opened.search(images[0], k))]
    else:
        loaded = read_each(images, opened.load, "searching")
        answers = [(path, opened.search(image, k)) for path, image in loaded]
    if not answers:
        raise InputError("none of the images can be read")

    if as_json:
        entries = [{"query": str(q), "results": [m.as_json() for m in ms]} for q, ms in answers]
        click.echo(json.dumps(entries, indent=1))
    else:
        for query, matches in answers:
            click.echo(f"{_text(query)}\n  distance  similarity  photo")
            for match in matches:
                label = f"  ({_text(match.label)})" if match.label else ""
                click.echo(
                    f"  {match.distance:8}  {match.similarity:10.2f}  {_text(match.path)}{label}"
                )
    if sheet:
        draw_sheet(answers, sheet)


@main.command()
@click.argument("model", type=PATH)
@click.argument("photos", type=PATH)
@as_json
def evaluate(model: Path, photos: Path, as_json: bool) -> None:
    """Score test/ against train/."""
    score = aphash.evaluate(model, photos)
    click.echo(json.dumps(vars(score)) if as_json else score)


@main.command()
@click.argument("index", type=PATH)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
def serve(index: Path, port: int) -> None:
    """Search from a page on localhost."""
    try:
        from aphash.app.server import serve
    except ModuleNotFoundError as error:
        raise InputError(f"{error.name} is missing: install aphash's `serve` extra") from None
    serve(index, port)


@main.group()
def study() -> None:
    """DVC studies, in a checkout of aphash."""


@study.command()
@click.argument("name")
@click.argument("photos", type=PATH)
def new(name: str, photos: Path) -> None:
    """Set up the paper's tables and figures on these photos."""
    try:
        from aphash.pipeline.new_study import new_study
    except ModuleNotFoundError as error:
        raise InputError(f"{error.name} is missing: run `make setup` in a checkout") from None
    home = new_study(name, photos)
    click.echo(f"Wrote {home}/params.yaml. To train its runs: dvc repro {home}/dvc.yaml")

"""These are the commands `bestrun draw` and `bestrun tiles`."""

from typing import Any

import click

import bestrun
from bestrun.cli.options import SOLVER_KEYS, position_options, solver_options
from bestrun.cli.output import note
from bestrun.cli.titles import find_title

output_option = click.option(
    "-o", "--output", required=True, metavar="FILE", help="An .svg or .png file to write."
)


@click.command()
@position_options
@output_option
@click.option("--crop", is_flag=True, help="Show only the company's network.")
@click.option("--run", "run_file", metavar="RUN", help="Draw this run, not the best one.")
@click.option("--no-run", is_flag=True, help="Draw the board alone.")
@click.option("--labels", is_flag=True, help="Label each laid tile with its number and rotation.")
@solver_options
def draw(output: str, crop: bool, run_file: str | None, no_run: bool, labels: bool, **given: Any) -> None:
    """Draw the board with its best run."""
    from bestrun.cli.source import Source, legal_run
    from bestrun.cli.writing import check_output, write_picture
    from bestrun.doubts import sentences

    check_output(output, "picture", given["file"], run_file)
    settings = {key: given.pop(key) for key in SOLVER_KEYS}
    position = Source(**given).position(run_file)
    if no_run:
        note(*(f"doubt: {doubt}" for doubt in sentences(position, lambda _: "the board is another")))
    subject: bestrun.Position | bestrun.CheckedRun | bestrun.Result = position
    if run_file:
        subject = legal_run(position, run_file)
    elif not no_run:
        subject = bestrun.solve(position, **settings)
    write_picture(output, bestrun.draw(subject, crop=crop, labels=labels))


@click.command()
@click.argument("name", metavar="TITLE")
@click.argument("wanted", nargs=-1, metavar="[TILE|COLOUR]...")
@output_option
def tiles(name: str, wanted: tuple[str, ...], output: str) -> None:
    """Draw a title's tiles, or some of them, in their six rotations."""
    from bestrun.cli.writing import check_output, write_picture
    from bestrun.render.sheet import draw_tiles
    from hexgrid.tile import TILE_COLORS
    from titles.formats.values import choose

    title = find_title(name)
    check_output(output, "picture")
    chosen = {
        choose("tile or colour", word.removeprefix("#"), [*title.tiles, *TILE_COLORS]) for word in wanted
    }
    shown = [tile for tile, _, _ in title.tiles.values() if not chosen or chosen & {tile.name, tile.color}]
    write_picture(output, draw_tiles(title, shown))

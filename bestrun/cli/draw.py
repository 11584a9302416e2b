"""`bestrun draw` and `bestrun tiles`"""

from typing import Any

import click

from bestrun.cli.options import position_options, solver_options
from bestrun.cli.output import note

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
def draw(
    output: str,
    crop: bool,
    run_file: str | None,
    no_run: bool,
    labels: bool,
    time_limit: float | None,
    objective: Any,
    engine: Any,
    **given: Any,
) -> None:
    """Draw the board with its best run."""
    from bestrun import pictures
    from bestrun.cli.source import Source, legal_run
    from bestrun.cli.writing import check_output, write_picture
    from bestrun.doubts import sentences
    from bestrun.solving import solve

    check_output(output, "picture", given["file"], run_file)
    position = Source(**given).position(run_file)
    if no_run:
        note(*(f"doubt: {doubt}" for doubt in sentences(position, lambda _: "the board is another")))
    if no_run or run_file:
        picture = pictures.draw(
            legal_run(position, run_file) if run_file else position, crop=crop, labels=labels
        )
    else:
        picture = pictures.draw(
            solve(position, time_limit=time_limit, objective=objective, engine=engine),
            crop=crop,
            labels=labels,
        )
    write_picture(output, picture)


@click.command()
@click.argument("name", metavar="TITLE")
@click.argument("wanted", nargs=-1, metavar="[TILE|COLOUR]...")
@output_option
def tiles(name: str, wanted: tuple[str, ...], output: str) -> None:
    """Draw a title's tiles, or some of them, in their six rotations."""
    from bestrun.cli.titles import find_title
    from bestrun.cli.writing import check_output, write_picture
    from bestrun.render.sheet import draw_tiles
    from hexgrid.tile import TILE_COLORS
    from titles.formats.values import choose

    title = find_title(name)
    check_output(output, "picture")
    chosen = {choose("tile or colour", word, [*title.tiles, *TILE_COLORS]) for word in wanted}
    every = [supply.tile for supply in title.tiles.values()]
    write_picture(
        output, draw_tiles(title, [tile for tile in every if not chosen or chosen & {tile.name, tile.color}])
    )

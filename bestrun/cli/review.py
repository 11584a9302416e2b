"""`bestrun review`"""

from typing import Any

import click

from bestrun.cli.options import json_option, objective_option, time_option, title_option
from bestrun.cli.output import BAD_INPUT, complain, progress_bar, say_json


@click.command()
@click.argument("file", metavar="EXPORT")
@click.option("--html", "page", metavar="FILE", help="Also write a page with a chart and pictures.")
@title_option
@time_option
@objective_option
@json_option
def review(
    file: str,
    page: str | None,
    title_file: str | None,
    time_limit: float | None,
    objective: Any,
    as_json: bool,
) -> None:
    """Compare every run of an 18xx.games export with the best that was open."""
    from bestrun.cli.writing import check_output
    from bestrun.reviews import reviewing
    from titles.formats.files import label, write_whole
    from titles.model.title_reader import load_title

    title = load_title(title_file) if title_file else None
    if page:
        check_output(page, "page", file)
    with progress_bar("Reviewing") as progress:
        reviewed = reviewing.review(
            file, time_limit=time_limit, progress=progress, objective=objective, title=title
        )
    if page:
        write_whole(page, reviewed.to_html())
    if as_json:
        say_json(reviewed.to_dict())
    else:
        click.echo(reviewed)
    if reviewed.error:
        complain(f"{label(file)}: {reviewed.error}")
        raise click.exceptions.Exit(BAD_INPUT)

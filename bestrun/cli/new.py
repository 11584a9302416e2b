"""These are the commands `bestrun new` and `bestrun schema`."""

import json
from pathlib import Path

import click

import bestrun
from bestrun.cli.titles import find_title


@click.command()
@click.argument("name", metavar="TITLE")
@click.option(
    "-o", "--output", metavar="FILE", help="A new .toml file to write, in place of standard output."
)
def new(name: str, output: str | None) -> None:
    """Start a position file for a title."""
    from bestrun.cli.writing import check_output
    from bestrun.render.starter import starter
    from titles.formats.files import write_whole
    from titles.model.state_writer import name_in_file

    title = find_title(name)
    text = starter(title, name_in_file(title, output or "new.toml"))
    if output is None:
        click.echo(text, nl=False)
        return
    if Path(output).suffix.lower() != ".toml":
        raise bestrun.BadInput(f"{output}: give a name that ends in .toml")
    check_output(output, "new position")
    write_whole(output, text)


@click.command()
@click.argument("kind", type=click.Choice(["position", "title"], case_sensitive=False))
def schema(kind: str) -> None:
    """Print the JSON Schema of position or title files."""
    from titles.formats import position_file, title_file, writing

    if kind == "position":
        described = writing.schema(position_file.PositionFile, f"position, format {position_file.FORMAT}")
    else:
        described = writing.schema(title_file.TitleFile, f"title, format {title_file.FORMAT}")
    click.echo(json.dumps(described, indent=1))

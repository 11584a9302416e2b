"""`bestrun new` and `bestrun schema`"""

import json
import os
from pathlib import Path

import click


@click.command()
@click.argument("name", metavar="TITLE")
@click.option(
    "-o", "--output", metavar="FILE", help="A new .toml file to write, in place of standard output."
)
def new(name: str, output: str | None) -> None:
    """Start a position file for a title."""
    from bestrun.cli.titles import find_title
    from bestrun.files import write_whole
    from bestrun.position import name_in_file
    from bestrun.starter import starter
    from hexgrid.errors import BadInput

    title = find_title(name)
    text = starter(title, name_in_file(title, output or "new.toml"))
    if output is None:
        click.echo(text, nl=False)
    elif os.path.lexists(output) or Path(output).suffix.lower() != ".toml":
        raise BadInput(f"{output}: give a name that ends in .toml and is not yet taken")
    else:
        write_whole(output, text)


@click.command()
@click.argument("kind", type=click.Choice(["position", "title"], case_sensitive=False))
def schema(kind: str) -> None:
    """Print the JSON Schema of position or title files."""
    from bestrun.schemas import position_schema, title_schema

    click.echo(json.dumps(position_schema() if kind == "position" else title_schema(), indent=1))

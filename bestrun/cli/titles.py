"""`bestrun titles`"""

from typing import TYPE_CHECKING

import click

from bestrun.cli.options import json_option
from bestrun.cli.output import say, say_json
from bestrun.render.text import columns

if TYPE_CHECKING:
    from titles.model.title import Title


@click.command()
@click.argument("name", required=False, metavar="[TITLE]")
@json_option
def titles(name: str | None, as_json: bool) -> None:
    """List the titles, or the names that one title's positions use.

    TITLE is a name or a title file.
    """
    from titles.model import catalogue

    if name:
        facts = _facts(find_title(name))
        rows = [
            (key, " ".join(fact) if isinstance(fact, list) else fact) for key, fact in facts.items() if fact
        ]
        if as_json:
            say_json(facts)
        else:
            say(*columns(rows, "<<"))
        return
    every = [catalogue.title(each) for each in catalogue.title_names()]
    if as_json:
        say_json({"titles": [_facts(title) for title in every]})
    else:
        listed = [(title.name, title.full_name, " ".join(title.trains)) for title in every]
        say(*columns([("Title", "Full name", "Trains"), *listed], "<<<"))


def find_title(name: str) -> "Title":
    from titles.formats.position_file import TITLE_SUFFIXES
    from titles.model import catalogue
    from titles.model.title_reader import load_title

    return load_title(name) if name.lower().endswith(TITLE_SUFFIXES) else catalogue.title(name)


def _facts(title: "Title") -> dict[str, str | list[str]]:
    listed = ("phases", "trains", "companies", "privates", "markers", "options", "flags", "tiles")
    return {"name": title.name, "full_name": title.full_name} | {
        key: list(getattr(title, key)) for key in listed
    }

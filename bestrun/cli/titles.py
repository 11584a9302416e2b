"""This is the command `bestrun titles`."""

import click

import bestrun
from bestrun.cli.options import json_option
from bestrun.cli.output import say, say_json
from bestrun.render.text import columns


@click.command()
@click.argument("name", required=False, metavar="[TITLE]")
@json_option
def titles(name: str | None, as_json: bool) -> None:
    """List the titles, or the names that one title's positions use.

    TITLE is a name or a title file.
    """

    if name:
        facts = _facts(find_title(name))
        rows = [
            (key, fact if isinstance(fact, str) else " ".join(fact)) for key, fact in facts.items() if fact
        ]
        if as_json:
            say_json(facts)
        else:
            say(*columns(rows, "<<"))
        return
    every = [bestrun.title(each) for each in bestrun.title_names()]
    if as_json:
        say_json({"titles": [_facts(title) for title in every]})
    else:
        listed = [(title.name, title.full_name, " ".join(title.trains)) for title in every]
        say(*columns([("Title", "Full name", "Trains"), *listed], "<<<"))


def find_title(name: str) -> "bestrun.Title":
    from titles.formats.position_file import TITLE_SUFFIXES

    return bestrun.load_title(name) if name.lower().endswith(TITLE_SUFFIXES) else bestrun.title(name)


def _facts(title: "bestrun.Title") -> dict[str, str | list[str]]:
    listed = ("phases", "trains", "companies", "privates", "markers", "options", "flags", "tiles")
    names = {key: list(getattr(title, key)) for key in listed}
    return {"name": title.name, "full_name": title.full_name, **names}

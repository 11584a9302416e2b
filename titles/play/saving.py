"""Writes a game as an export."""

from collections.abc import Sequence
from typing import Any

from titles.formats.export_file import FORMAT, ExportFile, PlayerEntry, Settings, Stamp
from titles.formats.writing import to_data
from titles.model import catalogue
from titles.model.title import facts_of
from titles.play.core.actions import Action
from titles.play.records.writing import player_entity
from titles.play.rulebooks import Setup, family_of, opening_state, scores_of


def write_export(setup: Setup, history: Sequence[Action]) -> dict[str, Any]:
    """The history is played again, since a record names things, such as certificates, as they then stood."""
    opening = opening_state(setup)
    title, writer = opening.title, family_of(opening.title).writer(opening)
    records = [{**record, "id": id} for id, record in enumerate(filter(None, map(writer.write, history)), 1)]
    finished = not writer.state.steps
    file = ExportFile(
        bestrun=Stamp(1 if setup.release_1 else FORMAT, site_obstacles(setup)),
        title=title.full_name if ":" in title.full_name else title.name,
        players=tuple(_player(key, name) for key, name in setup.players),
        settings=Settings(setup.seed, setup.options),
        status="finished" if finished else "active",
        result=scores_of(setup, writer.state) if finished else {},
        actions=records,
    )
    return to_data(file)


def site_obstacles(setup: Setup) -> tuple[str, ...]:
    """Why 18xx.games would not play the game as it was played."""
    lacking = facts_of(catalogue.title(setup.title)).not_on_site
    obstacles = [
        f"18xx.games does not have the option {option}" for option in setup.options if option in lacking
    ]
    if setup.release_1:
        obstacles.append("the game was begun under the rules of bestrun 1.0, which differ from the site's")
    return tuple(obstacles)


def _player(key: str, name: str) -> PlayerEntry:
    """Without an id, the name serves."""
    id = player_entity(key)["entity"]
    return PlayerEntry(id=None if id == name else id, name=name)

"""This module turns the table into the data that one page shows, for the company that the page has chosen."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from bestrun.render import geometry, svg
from bestrun.render.text import printable
from bestrun.table import faces
from bestrun.table.recorded import Point, RecordedGame
from bestrun.table.session import Revision, Session
from bestrun.table.step import Step
from titles.model import catalogue
from titles.model.position import Position
from titles.model.state import START_OF_TURN
from titles.rules import trains

View = dict[str, Any]
_ONLY_TOKENS = ("filler", "nobody")  # kinds of company


def status_view(session: Session, now: Revision) -> View:
    """Return what can change while the board does not."""
    step = now.step
    game = session.game_of(step)
    return {
        "revision": now.revision,
        "file": printable(now.file),
        "isSaved": now.is_saved,
        "mustChoose": now.must_choose,
        "isDue": bool(step and step.link and session.start.sites.is_due),
        "hasMovedOn": bool(step and game and game.digest != step.export),
    }


def table_view(session: Session, company: str | None) -> View:
    now = session.now
    own = session.start.own_title
    view = status_view(session, now) | {
        "canUndo": now.can_undo,
        "canRedo": now.can_redo,
        "titles": [*([own.name] if own else []), *catalogue.title_names()],
        "title": None,
    }
    if now.step is None:
        return view
    position = session.position(now.step, company)
    if now.step.export:
        view["moment"] = _moment_view(now.step, session.game_of(now.step))
    return view | _game_view(position) | _map_view(position) | _company_view(position)


def _moment_view(step: Step, game: RecordedGame | None) -> View:
    points = game.points if game else []
    view: View = {
        "words": _moment_words(step, game.point_at(step.action) if game else None),
        "action": step.action,
        "isEdited": step.is_edited,
        "isLive": bool(step.link),
        "runs": [[each.action, f"{each.round}: {each.company}"] for each in points if each.kind == "run"],
    }
    for kind in ("turn", "run"):
        actions = [point.action for point in points if point.kind == kind]
        earlier = [action for action in actions if step.action is None or action < step.action]
        later: list[int | None] = [
            action for action in actions if step.action is not None and action > step.action
        ]
        if step.action is not None and game and not game.loaded.export.is_over:
            later.append(None)
        view[kind] = {"earlier": earlier[-1:], "later": later[:1]}
    return view


def _moment_words(step: Step, point: Point | None) -> str:
    if point:
        what = "is about to run" if point.kind == "run" else "begins its turn"
        return f"{point.round}, action {point.action}: {point.company} {what}."
    if step.action is not None:
        return f"Action {step.action}."
    return step.which or "The end of the export."


def _game_view(position: Position) -> View:
    title = position.title
    state = position.source
    in_play = {*state.companies, *(token.company for token in state.board.tokens if token.company)}
    names = _option_names()
    options = {option: names.get(option, option.replace("_", " ")) for option in title.options}
    return {
        "title": title.name,
        "fullName": title.full_name,
        "phases": list(title.phases),
        "phase": position.phase,
        "companies": [
            {
                "id": id,
                "name": title.company_facts(id).name,
                "color": svg.color(title.company_facts(id).color),
                "isInPlay": id in in_play,
                "runs": state.kind(id) not in _ONLY_TOKENS,
            }
            for id in dict.fromkeys([*title.companies, *sorted(in_play)])
            if id in in_play or state.kind(id) != "filler"
        ],
        "anyCompany": not title.companies,
        "options": _switches(options, position.options),
    }


@cache
def _option_names() -> dict[str, str]:
    return tomllib.loads((files("bestrun.table") / "option_names.toml").read_text("utf-8"))


def _map_view(position: Position) -> View:
    board = position.board
    hexes = []
    for hex, at in geometry.centres(board.map).items():
        spots = [faces.spot_of(position, city) for city in board.tiles[hex].cities]
        cities = [{"x": spot.real, "y": spot.imag} for spot in spots]
        hexes.append(
            {"id": hex, "x": at.real, "y": at.imag, "face": faces.face_id(position, hex), "cities": cities}
        )
    return {
        "corners": [svg.pair(corner) for corner in geometry.corners(board.map.layout)[:6]],
        "hexes": hexes,
    }


def _company_view(position: Position) -> View:
    title = position.title
    owner = position.owner
    rusted = trains.rusted_types(position.source)
    on_offer = []
    for name in title.trains:
        if name not in rusted:
            on_offer.append(_train_view(name, first_run=False))
            if name in title.first_run_trains:
                on_offer.append(_train_view(name, first_run=True))
    privates = {id: private.name or id for id, private in title.privates.items()}
    return {
        "company": position.company,
        "trains": [
            _train_view(card.name + "*" * card.warranties, card.first_run, card.resting)
            for card in owner.trains
        ],
        "trainsOnOffer": on_offer,
        "anyTrain": title.combined_trains,
        "cash": owner.books.cash,
        "isInTurn": position.turn._replace(first=False) != START_OF_TURN,
        "flags": _switches({name: flag.phrase for name, flag in title.flags.items()}, position.flags),
        "privates": _switches(privates, position.privates),
        "goals_met": _switches({key: goal.name for key, goal in position.goals.items()}, owner.goals_met),
    }


def _train_view(name: str, first_run: bool, resting: bool = False) -> View:
    view = {"train": name, "words": name}
    if first_run:
        view = {"train": f"{name}:first", "words": f"{name} (first run)"}
    if resting:
        view["words"] += " (has run)"
    return view


def _switches(listed: dict[str, str], on: frozenset[str]) -> list[View]:
    return [{"name": name, "words": words, "on": name in on} for name, words in listed.items()]

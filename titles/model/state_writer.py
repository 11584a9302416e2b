"""This module writes the state of a game as a position file."""

import os
from pathlib import Path
from typing import Any

from hexgrid.support.errors import BadInput, quote
from titles.formats import position_file
from titles.formats.comments import with_comments_of
from titles.formats.files import FileName, check_replaceable, has_key, write_whole
from titles.formats.position_file import CompanyEntry, LayEntry, MarkerEntry, PositionFile, TokenEntry
from titles.model.state import CompanyState, GameState
from titles.model.title import DESTINATION, Title


def save(state: GameState, path: FileName) -> None:
    """Write TOML if the name ends in .toml, and otherwise JSON. Only a position file is replaced."""
    file = as_file(state, name_in_file(state.title, path))
    check_replaceable(path, lambda old: has_key(old, "phase") or has_key(old, "position"), "a position")
    if Path(path).suffix.lower() == ".toml":
        write_whole(path, with_comments_of(path, file.to_toml()))
    else:
        write_whole(path, position_file.as_json(file.to_data()))


def name_in_file(title: Title, path: FileName) -> str:
    """Return the title as a position file at `path` should name it."""
    if title.built_in or not title.name:
        return title.name
    if not title.source.lower().endswith(position_file.TITLE_SUFFIXES):
        raise BadInput(f"to be named in a position file, {title.name} must come from a .toml or .json file")
    return Path(os.path.relpath(title.source, Path(path).absolute().parent)).as_posix()


def as_file(state: GameState, title_name: str | None = None) -> PositionFile:
    """Return the file, with the company to move at its top. A file can name only the title's own pieces."""
    title = state.title
    board = state.board
    if not title.name:
        raise BadInput("a position with no title has no file format; pickle it instead")
    for hex, tile, _ in board.lays:
        if tile.name not in title.tiles or title.tiles[tile.name].tile != tile:
            raise BadInput(f"the tile on {hex} is not one of {title.name}'s, so a file cannot name it")
    others = dict(state.companies)
    keys = _company_keys(state, others.pop(state.to_move)) if state.to_move else {}
    flags = state.flags.union(keys.get("flags") or ())
    if listed := flags - position_file.KEYED_FLAGS:
        keys["flags"] = tuple(sorted(listed))
    elif keys.get("flags"):
        keys["flags"] = None
    keys |= dict.fromkeys(flags & position_file.KEYED_FLAGS, True)
    keys |= {key: getattr(state, key) for key in position_file.PLAIN_KEYS}
    for key in position_file.SET_KEYS:
        if (members := getattr(state, key)) is not None:
            keys[key] = tuple(sorted(members))
    laid = state.turn.laid
    return PositionFile(
        title=title_name or title.name,
        company=state.to_move,
        tiles=tuple(LayEntry(hex, tile.name, rotation) for hex, tile, rotation in board.lays),
        slots=tuple(position_file.SlotsEntry(**slots._asdict()) for slots in board.slots),
        closed=tuple(sorted(board.closed)) if board.closed or title.passes else None,
        tokens=tuple(TokenEntry(*token, neutral=token.company is None) for token in board.tokens),
        markers=tuple(MarkerEntry(*marker) for marker in sorted(state.markers, key=repr) if marker.hex),
        depot=None if state.depot is None else tuple(card.id for card in state.depot),
        discards=tuple(card.id for card in state.discards),
        uses=tuple(sorted(state.uses)),
        private_tokens={
            id: position_file.PrivateTokenEntry(*at, neutral=not at.company)
            for id, at in state.private_tokens
        },
        players=state.player_count,
        laid=tuple(lay.hex for lay in laid if not lay.upgrade and not lay.extra),
        upgraded=tuple(lay.hex for lay in laid if lay.upgrade and not lay.extra),
        laid_extra=tuple(lay.hex for lay in laid if lay.extra),
        laid_narrow=tuple(lay.hex for lay in laid if lay.narrow),
        token_placed=state.turn.token_placed,
        first_turn=state.turn.first,
        has_run=state.turn.has_run,
        moves_over=state.turn.over,
        powers_used=state.turn.powers,
        trains_bought=state.turn.bought,
        further_lay=state.turn.further_lay,
        companies={id: CompanyEntry(**_company_keys(state, company)) for id, company in others.items()},
        doubts=tuple(
            position_file.DoubtEntry(keys, question, remedy, other and as_file(other).to_data())
            for keys, question, remedy, other in state.doubts
        ),
        **keys,
    )


def _company_keys(state: GameState, company: CompanyState) -> dict[str, Any]:
    for card in company.trains:
        if card.custom:
            raise BadInput(
                f"train {quote(card.name)} is not one of {state.title.name}'s, so a file cannot name it"
            )
    cards = sorted(company.trains, key=lambda card: card.resting)  # routes count only those that run
    must_say_flags = company.flags_known and DESTINATION in state.title.flags
    return company.books._asdict() | {
        "trains": tuple(
            position_file.TrainEntry(card.name, card.first_run, card.resting, card.warranties)
            for card in cards
        ),
        "train_ids": tuple(card.id for card in cards) if all(card.id for card in cards) else (),
        "privates": tuple(sorted(company.privates)),
        "flags": tuple(sorted(company.flags)) if company.flags or must_say_flags else None,
        "goals_met": tuple(sorted(company.goals_met)),
        "spare_tokens": company.spare_tokens,
        "has_home": company.has_home,
        "operated": company.operated,
        "token_cost": company.token_cost,
        "par": company.par,
        "spaces_to_close": company.spaces_to_close,
        "loan_limit": company.loan_limit,
        "at_hand": company.at_hand,
    }

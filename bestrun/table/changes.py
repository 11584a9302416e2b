"""These are the changes that the page can ask for. An edit only names the rule that makes it."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from hexgrid.board import Token
from hexgrid.support.errors import BadInput, at
from titles.formats import values
from titles.formats.position_file import TrainEntry
from titles.formats.reading import read
from titles.model.state import GameState
from titles.model.state_reader import scope_of
from titles.rules import editing, moves

Name = Annotated[str, Meta(max_length=values.TEXT.maximum)]
Small = Annotated[int, Meta(ge=0, le=100)]


class _Change(Struct, frozen=True, forbid_unknown_fields=True, tag_field="do"):
    pass


class Edit(_Change, frozen=True):
    def make(self, state: GameState, company: str) -> None:
        """Change the state, as asked by a page that shows that company."""
        raise NotImplementedError


class Lay(Edit, frozen=True, tag="lay"):
    hex: Name
    tile: Name
    rotation: Small

    def make(self, state: GameState, company: str) -> None:
        turn = state.turn
        moves.lay_tile(
            state, company, state.title.hex(self.hex), state.title.tile(self.tile).name, self.rotation
        )
        state.turn = turn


class Lift(Edit, frozen=True, tag="lift"):
    hex: Name

    def make(self, state: GameState, company: str) -> None:
        state.board = state.board.lift(state.title.hex(self.hex))


class SetToken(Edit, frozen=True, tag="token"):
    hex: Name
    city: Small
    company: Name
    there: bool

    def make(self, state: GameState, company: str) -> None:
        token = Token(state.title.hex(self.hex), self.city, state.title.token_owner(self.company))
        editing.set_token(state, token, self.there)


class SetBeside(Edit, frozen=True, tag="beside"):
    """This sets how many of a city's tokens stand beside it."""

    hex: Name
    city: Small
    count: Small

    def make(self, state: GameState, company: str) -> None:
        city = state.board.city(state.title.hex(self.hex), self.city)
        state.board = editing.with_city(state.board, city, list(state.board.tokens), self.count)


class SetMarker(Edit, frozen=True, tag="marker"):
    hex: Name
    marker: Name
    there: bool

    def make(self, state: GameState, company: str) -> None:
        name = values.choose("marker", self.marker, state.title.markers)
        editing.set_marker(state, company, state.title.hex(self.hex), name, self.there)


class SetClosed(Edit, frozen=True, tag="closed"):
    hex: Name
    there: bool

    def make(self, state: GameState, company: str) -> None:
        hex = values.choose("mountain pass", self.hex, state.title.passes)
        state.board = state.board.with_pieces(closed=editing.switched(state.board.closed, hex, self.there))


class SetPhase(Edit, frozen=True, tag="phase"):
    phase: Name

    def make(self, state: GameState, company: str) -> None:
        editing.set_phase(state, values.choose("phase", self.phase, state.title.phases))


class SetTrain(Edit, frozen=True, tag="train"):
    train: Name
    there: bool

    def make(self, state: GameState, company: str) -> None:
        entry = read(TrainEntry, self.train, scope_of(state.title))
        if self.there:
            editing.add_train(state, company, entry)
        else:
            editing.remove_train(state, company, entry)


class Switch(Edit, frozen=True, tag="switch"):
    kind: Literal["privates", "flags", "options", "goals_met"]
    name: Name
    there: bool

    def make(self, state: GameState, company: str) -> None:
        title = state.title
        match self.kind:
            case "privates":
                private = values.choose("private", self.name, title.privates)
                editing.set_private(state, company, private, self.there)
            case "flags":
                editing.set_flag(state, company, values.choose("flag", self.name, title.flags), self.there)
            case "options":
                editing.set_option(state, values.choose("option", self.name, title.options), self.there)
            case "goals_met":
                owner = editing.enter(state, company)
                goal = values.choose("goal", self.name, title.goals)
                owner.goals_met = editing.switched(owner.goals_met, goal, self.there)


class SetCash(Edit, frozen=True, tag="cash"):
    cash: Name
    """It is as typed, or empty if it is not known."""

    def make(self, state: GameState, company: str) -> None:
        owner = editing.enter(state, company)
        cash = None
        with at("cash"):
            if self.cash and not 0 <= (cash := values.number(self.cash)) <= values.COUNT.maximum:
                raise BadInput(f"expected an amount from 0 to {values.COUNT.maximum}")
        owner.books = owner.books._replace(cash=cash)


class BeginTurn(Edit, frozen=True, tag="turn"):
    def make(self, state: GameState, company: str) -> None:
        editing.begin_turn(state, company)


class Draw(_Change, frozen=True, tag="draw"):
    """This lays the track that joins a line of hexes."""

    hexes: Annotated[list[Name], Meta(max_length=200)]


class CarryOut(_Change, frozen=True, tag="plan"):
    moves: Annotated[list[dict[str, Any]], Meta(max_length=50)]
    revision: int
    """The plan was made for this board."""


class Assume(_Change, frozen=True, tag="assume"):
    key: Name


class Dismiss(_Change, frozen=True, tag="dismiss"):
    """This says that a warning is a false alarm."""

    words: str
    hex: Name | None = None


class ChooseTitle(_Change, frozen=True, tag="title"):
    title: Name


class GoTo(_Change, frozen=True, tag="go"):
    """This shows the game as it was played: at an action of its export, or else at the end."""

    action: int | None


class ChooseBoard(_Change, frozen=True, tag="board"):
    """This says which board to go on with, where the file and the table have both changed."""

    board: Literal["file", "table"]


class Undo(_Change, frozen=True, tag="undo"):
    pass


class Redo(_Change, frozen=True, tag="redo"):
    pass


BoardEdit = Lay | Lift | SetToken | SetBeside | SetMarker | SetClosed
StepChange = (
    BoardEdit | SetPhase | SetTrain | Switch | SetCash | BeginTurn | Draw | CarryOut | Assume | Dismiss
)
Change = StepChange | ChooseTitle | GoTo | ChooseBoard | Undo | Redo


class Request(Struct, frozen=True, forbid_unknown_fields=True):
    change: Change
    company: Name | None = None
    """The page that asks shows this company."""
    key: Name | None = None
    """A request that is sent again has the same key, and is carried out once."""

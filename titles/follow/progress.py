"""Holds how far a followed game has come, with what is needed to read its log."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial

from hexgrid.board import Board, Token
from hexgrid.placed import Place
from hexgrid.support.errors import BadInput, quote
from titles.exports.entries import Entry
from titles.exports.ids import TileCopies
from titles.exports.slots import SlotOrder
from titles.follow.foresight import Foresight
from titles.follow.hypotheses import Closure, Hypothesis
from titles.formats import values
from titles.formats.export_file import Record
from titles.formats.following_rules import Following
from titles.model.state import GameState, Moment
from titles.model.title import Title
from titles.rules import income
from titles.rules.tokens import kept_slots


@dataclass(kw_only=True)
class Progress(GameState):
    """`to_move` is the company whose turn was the last to begin, until it is known to be over."""

    rules: Following
    records: list[Record]
    """This is the whole log."""
    slots: SlotOrder
    listener: Callable[[Moment], None] = lambda moment: None
    copies: TileCopies = field(default_factory=TileCopies)
    hypotheses: dict[str, Hypothesis] = field(default_factory=dict)
    ordinal: int = -1
    """This is the number of the entry in hand."""

    action: int = 0
    """This is the id of the record in hand."""
    is_operating: bool = False
    stock_rounds: int = 1
    rounds_in_set: int = 0
    set_length: int = 0
    """The present set has this many operating rounds, by the books."""
    operating_rounds: int = 0
    revenue: int = 0
    extra_run_revenue: int = 0
    """The latest run that was no part of a turn earned this."""
    paid_out: int | None = None
    """This is None until the turn's revenue has been shared out."""

    lifted: list[Token] = field(default_factory=list)
    """A lay has taken these tokens up, and the next entries put them back in this order."""
    last_owners: dict[str, str] = field(default_factory=dict)
    """A private's last action can come after it has closed."""
    just_parred: str | None = None

    @cached_property
    def foresight(self) -> Foresight:
        return Foresight(self.records)

    def notice(self, moment: Moment) -> None:
        if moment.on == "private bought" and moment.private and moment.company:
            self.last_owners[moment.private] = moment.company
        self.listener(moment)

    def private(self, name: str) -> str:
        return values.choose("private", name, self.title.privates)

    def behind(self, entry: Entry) -> str | None:
        """Return the company that acts, or that the private acts for, if there is one."""
        if entry.actor != "private":
            return entry.entity if entry.actor == "company" else None
        owner = self.private_owner(self.private(entry.entity)) or self.last_owners.get(entry.entity)
        return owner or entry.given("tokener") or self.to_move

    def acting(self, entry: Entry) -> str:
        if company := self.behind(entry):
            return company
        raise BadInput(f"{quote(entry.entity)} acts for no company")

    def city_named(self, entry: Entry) -> Place:
        return self.board.city(*self.copies.find_city(self.board, entry.text("city")))

    def note_slots(self) -> None:
        self.slots.follow_later(self.board, partial(_kept, self.title, self.board, self.phase, self.removed))

    def follow_slots(self) -> SlotOrder:
        self.note_slots()
        self.slots.follow(self.board)
        return self.slots

    def note_possible_closure(self, closure: Closure) -> None:
        """Record that a company may have closed, unless it acts later in the log."""
        if closure.company in self.companies and not self.foresight.lives_on(
            closure.company, self.ordinal - 1
        ):
            self.hypotheses.setdefault(closure.key, closure)

    def confirm(self, key: str) -> None:
        """Carry out a hypothesis that the log has borne out."""
        self.hypotheses.pop(key).come_true(self)

    def earnings(self, id: str) -> int:
        """Return what the company to move has to share out: its run's revenue, and its fixed income."""
        return self.revenue + income.due_to(self, id, has_route=self.revenue > 0)

    def has_home(self, id: str) -> bool:
        return id in self.companies and self.companies[id].has_home

    def yet_to_operate(self) -> list[str]:
        return [id for id in self.order if id not in self.had_turn and id in self.companies]


def _kept(title: Title, board: Board, phase: str, removed: frozenset[str]) -> list[tuple[str, int]]:
    return [(slot.hex, slot.city.city or 0) for slot in kept_slots(title, board, phase, removed) if slot.city]

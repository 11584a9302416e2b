"""Replays an export by the full rules, as a stream of states and played runs."""

from collections.abc import Iterator

from titles.exports.log import Export
from titles.exports.stream import Payment, PlayedRun
from titles.formats.export_file import Record
from titles.model.position import Position
from titles.model.state import GameState
from titles.model.title import Title
from titles.play import sheets
from titles.play.core.actions import RecordedRun
from titles.play.replay import Replay


class ReplayedGame:
    def __init__(self, title: Title, export: Export) -> None:
        self.replay = Replay(export, title)
        self.title = self.replay.state.title

    @property
    def round(self) -> str:
        return self.replay.state.round

    def play(self, record: Record) -> Iterator[PlayedRun]:
        for id, action, state in self.replay.play(record):
            if isinstance(action, RecordedRun):
                position = Position.of(sheets.shared_state(state))
                company = state.companies[position.company]
                paid_out = position.company_facts.payout / 100 / company.size
                held = {key: sheet.shares.get(company.id, 0) for key, sheet in sheets.players(state).items()}
                stakes = {player: count * paid_out for player, count in held.items() if count}
                payment = Payment(action.revenue, action.subsidy, company.president or "", stakes)
                yield PlayedRun(id, state.round, position, action.record, payment)

    def approach(self, record: Record) -> None:
        """The rules layer has made every silent change as soon as it was due."""

    @property
    def is_over(self) -> bool:
        return not self.replay.state.steps

    def state(self, company: str | None = None) -> GameState:
        return sheets.shared_state(self.replay.state)

    def next_turn(self) -> GameState | None:
        state = self.state()
        if state.to_run is None:
            return None
        sheets.await_turn(state, state.to_run)
        return state

"""The records of an export that only 18ESP has."""

from titles.formats.export_file import Record
from titles.formats.values import text
from titles.play.core.actions import Action
from titles.play.core.holders import Player
from titles.play.core.state import State
from titles.play.espana import privates
from titles.play.espana.actions import BuyTender
from titles.play.espana.operating import Absorbing
from titles.play.records.reading import RecordReader, field
from titles.play.records.writing import RecordWriter


class SpanishReader(RecordReader):
    def _read_run_routes(self, state: State, record: Record) -> Action | None:
        """The site may ask for a run where no track is left to run on, and the company has since withheld."""
        if record.get("routes") == [] and isinstance(state.steps[-1], Absorbing):
            return None
        return super()._read_run_routes(state, record)

    def _read_special_buy(self, state: State, record: Record) -> Action:
        return BuyTender(from_bank="bank" in field(record, "description", text))


class SpanishWriter(RecordWriter):
    def _write_buy_tender(self, action: BuyTender) -> Record:
        owner = self.state.owner_of(privates.TENDERS)
        # The site tells the two sellers apart by the word "bank".
        named = owner.name if isinstance(owner, Player) and "bank" not in owner.name else "a player"
        seller = "bank" if action.from_bank else named
        return {
            "type": "special_buy",
            "description": f"Tender from {seller}",
            "cost": self.state.facts.tender_cost,
        }

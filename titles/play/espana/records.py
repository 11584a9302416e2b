"""The records of an export that only 18ESP has."""

from titles.formats.export_file import Record
from titles.formats.values import text
from titles.play.core.actions import Action
from titles.play.core.state import State
from titles.play.espana.actions import BuyTender
from titles.play.exports.reading import RecordReader, field
from titles.play.exports.writing import RecordWriter


class SpanishReader(RecordReader):
    def _read_special_buy(self, state: State, record: Record) -> Action:
        return BuyTender(from_bank="bank" in field(record, "description", text))


class SpanishWriter(RecordWriter):
    def _write_buy_tender(self, action: BuyTender) -> Record:
        seller = "bank" if action.from_bank else "a player"
        return {
            "type": "special_buy",
            "description": f"Tender from {seller}",
            "cost": self.state.facts.tender_cost,
        }

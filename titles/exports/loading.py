"""This module opens an export, and salvages what it can of a file that is cut short."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from hexgrid.support.errors import BadInput, at, quote
from titles.exports import links
from titles.exports.log import Export, read_export
from titles.formats.decoding import ACTIONS, parse
from titles.formats.files import FileName, label, read_text


class LoadedExport(NamedTuple):
    export: Export
    label: str
    cut_short: str | None = None
    """This is what to tell the user, if the file ends too soon."""


ExportSource = FileName | Mapping[str, Any] | LoadedExport

_GAP = re.compile(r"[\s,]*")


def load_export(source: ExportSource) -> LoadedExport:
    if isinstance(source, LoadedExport):
        return source
    if isinstance(source, Mapping):
        return LoadedExport(read_export(source), "")
    if isinstance(source, str) and links.is_link(source):
        with at(source.strip()):
            return LoadedExport(read_export(links.fetch(links.read_link(source))), source.strip())
    return export_in(read_text(source), label(source))


def export_in(text: str, name: str) -> LoadedExport:
    with at(name):
        try:
            data = parse(text, ".json")
        except BadInput as error:
            if name.lower().endswith(".toml"):
                raise BadInput("an export from 18xx.games is needed here, which is JSON") from None
            return _salvage(text, name, error)
        return LoadedExport(read_export(data), name)


def _salvage(text: str, name: str, error: BadInput) -> LoadedExport:
    """Keep the keys that come before the actions, and the actions that are whole."""
    if not (start := ACTIONS.search(text)):
        raise error
    decoder = json.JSONDecoder()
    end = start.end()
    last = None
    with suppress(ValueError, RecursionError):
        while gap := _GAP.match(text, end):
            last, end = decoder.raw_decode(text, gap.end())
    try:
        kept = parse(text[:end] + "]}", ".json")
    except BadInput:  # the damage comes earlier, and the first error says where
        raise error from None
    where = f"after action {quote(last.get('id'))}" if isinstance(last, dict) else "before its first action"
    cause = f"the export is cut short or damaged {where} ({error})"
    try:
        return LoadedExport(read_export(kept), name, cause)
    except BadInput:
        raise BadInput(f"{cause}, and what comes before that does not give its title and players") from None

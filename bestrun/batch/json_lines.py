"""This module reads JSON Lines as they arrive, and answers each with one."""

import codecs
import json
import queue
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from bestrun.batch.courier import Courier
from bestrun.batch.ordering import each, in_order
from bestrun.batch.pools import cluster, processes
from bestrun.batch.questions import QUESTIONS
from bestrun.batch.requests import Request, as_bad_input
from bestrun.slips.warning import warnings
from hexgrid.support.errors import BadInput, at
from routes.options import Options
from titles.formats import values
from titles.formats.decoding import FILE_SIZE, parse_json
from titles.formats.files import accessing, opened
from titles.model.title import Title

BLOCK = 1 << 16
CHUNK = 16  # most positions take less time to solve than a task takes to send
TASKS_PER_WORKER = 16


class Line(NamedTuple):
    number: int
    text: str | None
    """It is None if it is too long."""


class Answer(NamedTuple):
    text: str
    failed: bool


def answer(line: Line, options: Options, title: Title | None, warn: bool) -> Answer:
    """Return the reply to one line, whatever it holds."""
    reply: dict[str, Any] = {"id": None}
    try:
        FILE_SIZE.check(FILE_SIZE.maximum + 1 if line.text is None else len(line.text))
        data = dict(values.mapping(parse_json((line.text or "").lstrip("\ufeff"))))
        reply["id"] = data.get("id")
        with at("warnings"):
            warn = values.yes_or_no(data.pop("warnings", warn))
        with at("ask"):
            question = QUESTIONS[values.choose("question", data.pop("ask", "solve"), QUESTIONS)]
        request = Request(data, title, question.keys)
        found = question.reply(request, options)
        if warn and request.has_company and (slips := warnings(request.position)):
            found["warnings"] = slips
        return Answer(json.dumps(reply | found), failed=False)
    except Exception as error:
        reply |= {"line": line.number, "error": str(as_bad_input(error))}
        return Answer(json.dumps(reply), failed=True)


@contextmanager
def answers(
    work: Callable[[Line], Answer], file: str, jobs: int, scheduler: str | None
) -> Iterator[Iterator[Answer]]:
    """Open the file and any workers, and give the answers to its lines in order."""

    def read(size: int) -> bytes:
        """Read what has arrived, unbuffered, so that a thread waiting here holds no lock at exit."""
        with accessing(file):
            return bytes(getattr(stream, "raw", stream).read(size))

    with opened(file) as stream:
        if jobs == 1 and not scheduler:
            yield (work(line) for lines in read_blocks(read) for line in lines)
            return
        with cluster(scheduler) if scheduler else processes(jobs) as (executor, workers):
            courier = Courier(executor, partial(each, work))
            next_chunk = Feeder(read_blocks(read)).next_chunk
            replies = in_order(courier.submit, next_chunk, workers * TASKS_PER_WORKER)
            yield chain.from_iterable(map(courier.open, replies))


def read_blocks(read: Callable[[int], bytes]) -> Iterator[list[Line]]:
    """Yield the whole lines that each read completes. Blank lines are passed over."""
    rest: list[str] = []
    size = number = 0
    for text in _decoded(read):
        *ends, tail = text.split("\n")
        lines = []
        for end in ends:
            number += 1
            whole = None if size > FILE_SIZE.maximum else "".join([*rest, end])
            if whole is None or whole.strip():
                lines.append(Line(number, whole))
            rest = []
            size = 0
        size += len(tail)
        rest = [] if size > FILE_SIZE.maximum else [*rest, tail]
        yield lines


def _decoded(read: Callable[[int], bytes]) -> Iterator[str]:
    block = read(BLOCK)
    while len(block) < 4 and not block.endswith(b"\n") and (more := read(BLOCK)):
        block += more
    decoder = codecs.getincrementaldecoder(json.detect_encoding(block))(errors="replace")
    while block:
        yield decoder.decode(block)
        block = read(BLOCK)
    yield decoder.decode(b"", final=True) + "\n"


class Feeder:
    """A feeder reads ahead in a thread, so that the caller can tell at once whether more input is ready."""

    def __init__(self, blocks: Iterator[list[Line]]) -> None:
        self._ready: queue.Queue[list[Line] | BadInput | None] = queue.Queue(maxsize=32)
        threading.Thread(target=self._read, args=(blocks,), daemon=True).start()

    def next_chunk(self, may_wait: bool) -> list[Line] | None:
        try:
            chunk = self._ready.get(block=may_wait, timeout=0.2)
        except queue.Empty:
            return []
        if isinstance(chunk, BadInput):
            raise chunk
        return chunk

    def _read(self, blocks: Iterator[list[Line]]) -> None:
        try:
            for lines in blocks:
                for start in range(0, len(lines), CHUNK):
                    self._ready.put(lines[start : start + CHUNK])
        except BadInput as error:
            self._ready.put(error)
        self._ready.put(None)

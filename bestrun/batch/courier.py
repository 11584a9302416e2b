"""A courier takes tasks to other processes, and names a title or map of the user's own by its digest.

An `Executor` cannot address one worker. So a parcel goes with the first few tasks that need it, and after
that only with a task that a worker has sent back for want of it.
"""

import copyreg
import io
import pickle
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor
from typing import Generic, NamedTuple, TypeVar

from bestrun.batch.ordering import Job
from hexgrid.support.memo import Memo
from hexgrid.support.parcels import KEPT, Parcel, Recipe

T = TypeVar("T")
R = TypeVar("R")

FIRST_TASKS = 4

_received: dict[bytes, Parcel] = {}  # in a worker, by digest, with the latest used last
_receiving = threading.Lock()


class _Letter(NamedTuple):
    pickled: bytes  # which Dask passes on unopened
    digests: list[bytes]
    enclosed: list[Parcel]


class Courier(Generic[T, R]):
    """Its jobs' results must be asked for in order."""

    def __init__(self, executor: Executor, work: Callable[[T], R]) -> None:
        self._executor = executor
        self._work = work
        self._times_sent = Memo()
        self._out: deque[tuple[Job[bytes | None], _Letter]] = deque()

    def submit(self, argument: T) -> Job[bytes | None]:
        letter = _written(self._work, argument)
        new = [parcel for parcel in letter.enclosed if self._is_new(parcel)]
        job = Job(self._executor, _answer, letter._replace(enclosed=new))
        self._out.append((job, letter))
        return job

    def _is_new(self, parcel: Parcel) -> bool:
        times: int = self._times_sent.get(parcel.digest, 0)
        return self._times_sent.keep(parcel.digest, times + 1) <= FIRST_TASKS

    def open(self, reply: bytes | None) -> R:
        """Return the outcome of the earliest job that is out, given its result."""
        while reply is None:
            for job, letter in self._out:  # all at once, so that no worker stands idle
                if job.has_returned(None):
                    job.send(letter)
            reply = self._out[0][0].result()
        self._out.popleft()
        outcome: R = pickle.loads(reply)
        return outcome


def _written(*contents: object) -> _Letter:
    """Return a letter with all of its parcels enclosed."""
    parcels: dict[bytes, Parcel] = {}

    def by_digest(parcel: Parcel) -> Recipe:
        parcels[parcel.digest] = parcel
        return _parcel_with, (parcel.digest,)

    file = io.BytesIO()
    pickler = pickle.Pickler(file)
    pickler.dispatch_table = {**copyreg.dispatch_table, Parcel: by_digest}
    pickler.dump(contents)
    return _Letter(file.getvalue(), list(parcels), list(parcels.values()))


def _parcel_with(digest: bytes) -> Parcel:
    return _received[digest]


def _answer(letter: _Letter) -> bytes | None:
    """Do the task in a worker, or return None if that lacks a parcel."""
    with _receiving:
        _received.update({parcel.digest: parcel for parcel in letter.enclosed})
        if not _received.keys() >= set(letter.digests):
            return None
        for digest in letter.digests:
            _received[digest] = _received.pop(digest)
        work, argument = pickle.loads(letter.pickled)
        for digest in list(_received)[:-KEPT]:
            del _received[digest]
    return pickle.dumps(work(argument))

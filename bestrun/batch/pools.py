"""These are the executors behind `batch --jobs` and `--scheduler`, each with its number of workers."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager

from hexgrid.support.errors import BadInput, quote


@contextmanager
def processes(count: int) -> Iterator[tuple[Executor, int]]:
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), initializer=_serve_parent)
    try:
        yield pool, count
    except BrokenExecutor:
        raise BadInput("a worker process was killed; the lines answered so far are good") from None
    except BaseException:  # Ctrl-C or a closed pipe must not wait for solves in hand
        for child in multiprocessing.active_children():
            child.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _serve_parent() -> None:
    """Leave Ctrl-C to the parent, and never outlive it."""

    def follow() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()


@contextmanager
def cluster(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client
    except ImportError:
        raise BadInput('--scheduler needs the "dask" extra: install bestrun[dask]') from None
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BadInput(f"no Dask scheduler answers at {quote(address)}: {error}") from None
    with client:
        yield client.get_executor(pure=False), max(sum(client.nthreads().values()), 1)

"""These functions fuse routes that end at the same stop into chains.

Where more than two end at one stop, the order in which the routes are listed decides which fuse.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import permutations
from math import factorial
from typing import NamedTuple

from hexgrid.placed import Place
from routes.referee.whole_run import WAYS

Ends = Mapping[int, tuple[Place, Place]]  # of each train's route


class Chain(NamedTuple):
    trains: tuple[int, ...]  # the first is its head
    ends: tuple[tuple[int, Place], ...]  # the two outer ends, each with the train that ends there


Fusing = tuple[Chain, ...]


def fusings(ends: Ends, short: Collection[int], listed: Sequence[int]) -> list[Fusing]:
    """Return the legal chains that routes listed in this order form, whichever way round each is run."""
    return [
        each for each in _fused(ends, short, listed) if keeps_short_trains([c.trains for c in each], short)
    ]


def every_fusing(ends: Ends, short: Collection[int]) -> Iterator[tuple[Fusing, Sequence[int]]]:
    """Yield each legal way for the routes to form chains, with an order of listing that brings it about."""
    WAYS.check(factorial(len(ends)))
    seen = set()
    for listed in permutations(ends):
        for fusing in fusings(ends, short, listed):
            key = frozenset([(frozenset(chain.trains), frozenset(chain.ends)) for chain in fusing])
            if key not in seen:
                seen.add(key)
                yield fusing, listed


def keeps_short_trains(chains: Sequence[Collection[int]], short: Collection[int]) -> bool:
    """Say whether the short trains are all in one chain, which has another train if any other runs."""
    with_short = [chain for chain in chains if any(train in short for train in chain)]
    if len(with_short) == 1 and len(chains) > 1:
        return any(train not in short for train in with_short[0])
    return len(with_short) < 2


def _fused(ends: Ends, short: Collection[int], listed: Sequence[int]) -> Iterator[Fusing]:
    """Grow a chain from the first short train, or else the first, and then the same of those left."""
    if not listed:
        yield ()
        return
    head = min(listed, key=lambda train: train not in short)
    found = []
    for start, finish in (ends[head], ends[head][::-1]):
        left = [train for train in listed if train != head]
        before = [(head, start), *_onward(ends, short, start, left)]
        left = [train for train in left if train not in dict(before)]
        after = [(head, finish), *_onward(ends, short, finish, left)]
        left = [train for train in left if train not in dict(after)]
        chain = _chain_of(ends, before, after)
        if chain and (look := (set(chain.trains), set(chain.ends))) not in found:
            found.append(look)
            yield from ((chain, *rest) for rest in _fused(ends, short, left))


def _onward(ends: Ends, short: Collection[int], stop: Place, left: Sequence[int]) -> list[tuple[int, Place]]:
    """Return the trains that carry a chain on from this stop, each with its further end.

    Of several branches it takes the first with a short train, or else the longest.
    """
    longest: list[tuple[int, Place]] = []
    for train in left:
        if stop in ends[train]:
            further = ends[train][1 - ends[train].index(stop)]
            branch = [(train, further), *_onward(ends, short, further, [n for n in left if n != train])]
            if any(each in short for each, _ in branch):
                return branch
            longest = max(longest, branch, key=len)
    return longest


def _chain_of(ends: Ends, before: list[tuple[int, Place]], after: list[tuple[int, Place]]) -> Chain | None:
    """Return the chain of these two arms, or None if it is a ring with a tail. A ring has one stop."""
    trains = tuple(dict(before + after))
    if before[-1][1] is after[-1][1]:
        return Chain(trains, (before[0], before[0]))
    touches = Counter([stop for train in trains for stop in ends[train]])
    outer = (before[-1], after[-1])
    return Chain(trains, outer) if all(touches[stop] == 1 for _, stop in outer) else None

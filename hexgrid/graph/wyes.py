"""This kernel lets a *wye*, a junction of three arms, stand for the pieces of its arms.

A leg through a wye takes two of its arms, so any two such legs clash. Stated as one piece, that is a clash
which a dual price can express, and it shows which legs are detours.
"""

import numpy as np

from hexgrid.graph.links import JUNCTION, Links
from hexgrid.support.jit.language import Ints, empty, helper, inner_builder
from hexgrid.table import NONE

ARMS = 3


@inner_builder
def find_claims(found: Links) -> Ints:
    """Return, by link, the piece that a whole leg claims by it, or NONE. Wyes are numbered after the rest."""
    users = np.zeros(found.pieces, np.int64)
    arrivals = np.zeros(len(found.nodes), np.int64)
    arrivals_by_arms = np.zeros(len(found.nodes), np.int64)
    for link in found.links:
        arrivals[link.end] += 1
        if link.piece != NONE:
            users[link.piece] += 1
            arrivals_by_arms[link.end] += _is_arm(found, link.end, link.piece)
    claims = empty(len(found.links), np.int64)
    claims[:] = NONE
    is_implied = np.zeros(found.pieces, np.int64)
    for number in range(len(found.nodes)):
        if arrivals[number] == arrivals_by_arms[number] and _owns_arms(
            found, number, users, arrivals[number]
        ):
            for index in range(found.nodes[number].first_link, found.nodes[number].last_link):
                claims[index] = found.pieces + number
                is_implied[found.links[index].piece] = True
    for index in range(len(found.links)):
        piece = found.links[index].piece
        if piece != NONE and not is_implied[piece]:
            claims[index] = piece
    return claims


@helper
def _may_be_wye(found: Links, number: int) -> bool:
    node = found.nodes[number]
    return bool(node.kind == JUNCTION and node.last_link - node.first_link <= ARMS)


@helper
def _is_arm(found: Links, number: int, piece: int) -> bool:
    """Return whether that node may be a wye, and a link leaves it by this piece."""
    if _may_be_wye(found, number):
        for index in range(found.nodes[number].first_link, found.nodes[number].last_link):
            if found.links[index].piece == piece:
                return True
    return False


@helper
def _owns_arms(found: Links, number: int, users: Ints, arrivals: int) -> bool:
    """Return whether that node may be a wye, and no link uses its arms but to leave it or to arrive."""
    if not _may_be_wye(found, number):
        return False
    others = -arrivals
    for index in range(found.nodes[number].first_link, found.nodes[number].last_link):
        others += users[found.links[index].piece] - 1
    return others == 0

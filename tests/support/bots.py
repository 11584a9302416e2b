"""Plays seeded games of random legal actions, checking after each that nothing has gone astray."""

import random
from collections import defaultdict

from bestrun import Game
from bestrun.actions import Priced
from titles.play.core import shares
from titles.rules import trains

# How keen the bots are on each kind of action. Unweighted, they would be bankrupt before the 3-trains.
EAGERNESS = defaultdict(
    lambda: 1.0,
    {"lay_tile": 30, "place_token": 8, "buy_train": 1.5, "buy_share": 3, "take_loan": 0.25, "repay_loan": 8}
    | {
        "sell_shares": 0.15,
        "short": 0.1,
        "offer_company": 0.15,
        "bid": 2,
        "convert": 0.2,
        "merge": 1.5,
        "go_bankrupt": 0.01,
        "open_pass": 20,
        "repay_debt": 20,
    },
)


def choose(game, rng):
    by_kind = defaultdict(list)
    for option in game.legal_actions():
        by_kind[(option.action if isinstance(option, Priced) else option).kind].append(option)
    company = game.state.companies.get(game.actor.id)
    needs = {"buy_train": 100} if company and not company.trains else {}
    (kind,) = rng.choices(list(by_kind), [needs.get(kind, EAGERNESS[kind]) for kind in by_kind])
    options = by_kind[kind]
    option = options[0] if kind in ("dividend", "buy_train") and rng.random() < 0.6 else rng.choice(options)
    if isinstance(option, Priced):
        return option.at(rng.choice(option.prices[: 3 if rng.random() < 0.7 else 30]))
    return option


def play(title, players, seed, options=(), most=6000):
    game, rng = Game(title, [f"Bot {n + 1}" for n in range(players)], seed, options), random.Random(seed)
    for _ in range(most):
        if game.finished:
            break
        game.apply(choose(game, rng))
        check_consistent(game.state)
    return game


def check_consistent(state):
    purses = [state.bank, *state.players.values(), *state.companies.values()]
    assert sum(purse.cash for purse in purses) == 0
    waiting = {type(step).__name__ for step in state.steps}
    assert all(company.cash >= 0 for company in state.companies.values())
    assert (
        not state.steps
        or waiting & {"CashCrisis", "HandingIn"}
        or all(player.cash >= 0 for player in state.players.values())
    )
    for company in state.companies.values():
        holders = {*company.shares.values(), *company.shorts.values()}
        assert "Sizing" in waiting or sum(shares.held(company, holder) for holder in holders) == company.size
        assert company.loans <= company.size or "AfterAcquiring" in waiting
        assert company.spare_tokens >= 0
        if company.president:
            assert all(
                shares.held(company, player) <= shares.held(company, company.president)
                for player in state.players
            )
    assert sum(company.loans for company in state.companies.values()) <= state.facts.loans
    cards = [*state.discards, *(card for company in state.companies.values() for card in company.trains)]
    assert len({card.id for card in cards}) == len(cards)
    assert not {card.type for card in cards} & set(trains.rusted_types(state))
    assert not any(trains.is_in_depot(state, card.id) for card in cards)

"""A train's rules are sorted here by what they decide, so that each reader looks only at its own."""

from collections.abc import Sequence
from functools import lru_cache
from typing import assert_never

from routes.model import rules

OfCalls = rules.Subsidy | rules.MultiplyStops | rules.PaysOnly  # these change what the stops themselves pay
_Apart = (
    rules.ScaleRevenue
    | rules.HexPaysOnce
    | rules.IfVisits
    | rules.Unshared
    | rules.NeedsToken
    | rules.NoReturn
)


class RulesByKind:
    def __init__(self, stated: Sequence[rules.Rule]) -> None:
        self.restrictions = [rule for rule in stated if isinstance(rule, rules.Restriction)]
        self.paid_needs = [rule for rule in stated if isinstance(rule, rules.Require) and not rule.visited]
        self.of_calls = [rule for rule in stated if isinstance(rule, OfCalls)]
        self.hex_pays_once = any(isinstance(rule, rules.HexPaysOnce) for rule in stated)
        self.bonuses = [rule for rule in stated if isinstance(rule, rules.Bonus)]
        self.scales = [rule for rule in stated if isinstance(rule, rules.ScaleRevenue)]
        self.conditions = [rule for rule in stated if isinstance(rule, rules.IfVisits)]
        self.unshared = [rule for rule in stated if isinstance(rule, rules.Unshared)]
        self.token_needs = [rule for rule in stated if isinstance(rule, rules.NeedsToken)]
        self.no_returns = [rule for rule in stated if isinstance(rule, rules.NoReturn)]
        for rule in stated:  # a new kind of rule must be given a list
            if not isinstance(rule, rules.Restriction | OfCalls | rules.Bonus | _Apart):
                assert_never(rule)


by_kind = lru_cache(maxsize=4096)(RulesByKind)

"""A train's rules, sorted by what they decide, so that each reader looks only at its own."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import assert_never

from routes.model import rules

OfCalls = rules.Subsidy | rules.MultiplyStops | rules.PaysOnly
"""Rules that change what the stops themselves pay."""


@dataclass(slots=True)
class RulesByKind:
    """Each list is in the order stated."""

    restrictions: list[rules.Restriction] = field(default_factory=list)
    paid_needs: list[rules.Require] = field(default_factory=list)
    """Those of the restrictions that only a paid stop can meet."""
    of_calls: list[OfCalls] = field(default_factory=list)
    bonuses: list[rules.Bonus] = field(default_factory=list)
    scales: list[rules.ScaleRevenue] = field(default_factory=list)
    conditions: list[rules.IfVisits] = field(default_factory=list)
    unshared: list[rules.Unshared] = field(default_factory=list)
    token_needs: list[rules.NeedsToken] = field(default_factory=list)


def by_kind(stated: Iterable[rules.Rule]) -> RulesByKind:
    found = RulesByKind()
    for rule in stated:
        if isinstance(rule, rules.Bonus):
            found.bonuses.append(rule)
        elif isinstance(rule, rules.Restriction):
            found.restrictions.append(rule)
            found.paid_needs += [rule] if isinstance(rule, rules.Require) and not rule.visited else []
        elif isinstance(rule, OfCalls):
            found.of_calls.append(rule)
        elif isinstance(rule, rules.ScaleRevenue):
            found.scales.append(rule)
        elif isinstance(rule, rules.IfVisits):
            found.conditions.append(rule)
        elif isinstance(rule, rules.Unshared):
            found.unshared.append(rule)
        elif isinstance(rule, rules.NeedsToken):
            found.token_needs.append(rule)
        else:
            assert_never(rule)
    return found

"""1882: a home that displaces a neutral token, and a private that moves a token."""

from titles.exports.entries import Entry
from titles.follow import actions
from titles.follow.hooks import Family
from titles.follow.state import FollowedState
from titles.rules import companies


class Prairie1882(Family):
    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.chosen_homes: dict[str | None, str] = {}

    def follow(self, entry: Entry) -> bool:
        state = self.state
        if entry.type == "remove_token":
            token = actions.token_named(state, entry)
            if token.hex == self._home_hex(token.company):
                companies.replace_token(state, token, None)
                return True
        elif entry.type == "place_token" and entry.actor == "company" and entry.given("slot"):
            city = state.city_named(entry)
            token_there = state.follow_slots().token_in((city.hex, city.city or 0), entry.number("slot"))
            is_home = not companies.start(state, entry.entity).has_home
            if is_home:
                self.chosen_homes[entry.entity] = city.hex
            if is_home and token_there and token_there.company is None:
                companies.replace_token(state, token_there, entry.entity)
                companies.note_home(state, entry.entity)
                return True
        return False

    def _home_hex(self, company: str | None) -> str | None:
        return self.chosen_homes.get(company) or self.state.title.company_facts(company or "").home

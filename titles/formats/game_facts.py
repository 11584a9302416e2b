"""The `game` section of a title file has the figures that the rules layer plays by."""

from typing import Annotated

from titles.formats.fields import Count, HexName, Money, Section, Text, Texts, one_of


class Haven(Section, frozen=True):
    """This is a trackless city that opens as a home in some phase, and eases its holder's interest."""

    hex: HexName = ""
    phase: Text = ""
    income: Money = 0


class GameFacts(Section, frozen=True):
    """Tables are by number of players, size of company, hex or phase, as their names say."""

    family: Annotated[Text, *one_of("family", ("1817", "18ESP"))] = "1817"
    starting_cash: dict[Text, Money] = {}
    certificate_limit: dict[Text, Count] = {}
    market: tuple[Money, ...] = ()
    token_cost: Money = 0
    last_train: Text = ""
    keep_discards: bool = True
    printed_copies: dict[HexName, Count] = {}
    """The site numbers hexes that are printed alike, and names a printed city by that number, or 0."""
    not_on_site: Texts = ()
    """These are the options that 18xx.games lacks."""

    # The 1817 family
    loan: Money = 0
    loans: Count = 0
    loans_per_step: Count = 1
    interest_step: Money = 0
    least_bid: Money = 0
    most_bid: Money = 0
    tokens_by_size: dict[Text, Count] = {}
    seed_money: Money = 0
    pyramid_tops: Texts = ()
    """With `volatility`, one of these privates tops the pyramid, and the others leave the game."""
    haven: Haven | None = None
    bank_founds_companies: bool = False
    winner_plays_on: bool = False
    trade_at_any_time: bool = False
    early_trains: bool = False
    train_trading: bool = True
    trains_at_face_value: bool = False
    shorts: bool = True
    repay_new_loans: bool = True
    long_last_set: bool = True

    # 18ESP
    pars: tuple[Money, ...] = ()
    early_northern_par: Money = 0
    left_out: dict[Text, Count] = {}
    not_in_core: Texts = ()
    private_price_percent: dict[Text, Count] = {}
    pass_costs: dict[Text, Money] = {}
    free_pass: Text = ""
    pass_discount: Money = 0
    pass_private: Text = "P4"
    passes_from: Text = "3"
    tender_cost: Money = 0
    tender_royalty: Money = 0
    tenders: Count = 0

    @property
    def flag_prices(self) -> dict[str, int]:
        return {"tender": self.tender_cost} if self.tenders else {}

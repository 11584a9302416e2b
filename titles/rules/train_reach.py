"""This rule says how far a company's longest train reaches, where upgrades depend on that."""

from hexgrid.placed import PlacedTile
from hexgrid.tile import End
from hexgrid.tracing.distances import distances
from titles.model.position import Position


class TrainReach:
    """A train reaches as many cities as it has `stops`. Towns count only if it must be paid for them."""

    def __init__(self, position: Position) -> None:
        is_leased = any(position.title.flags[flag].leases for flag in position.flags)
        owned = () if is_leased or position.turn.is_trainless else position.problem().trains
        self.train = max(owned, key=lambda train: train.stops, default=None)
        self.cities = distances(position.board, position.company, "city")
        self.towns = distances(position.board, position.company, "town")

    def comes_in_by(self, tile: PlacedTile, edge: int) -> bool:
        """Say whether the train could come onto the tile by that edge, and call at the stop there, if any."""
        train = self.train
        side = (tile.hex, End("edge", edge))
        if not train or side not in self.cities:
            return False
        ends = [end for path in tile.paths if side[1] in path[:2] for end in path[:2]]
        kinds = [tile.places[end.number].kind for end in ends if end.kind == "stop"]
        cities = self.cities[side] + ("city" in kinds)
        towns = self.towns[side] + ("town" in kinds) if "town" in train.must_pay else 0
        places = train.pays + train.small_pays if train.pays else train.length
        return cities <= train.stops and cities + towns <= places

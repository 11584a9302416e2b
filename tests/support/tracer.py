from titles.rules.drawing import ways_of

LONGEST = 48  # hexes in a line
FARTHEST = 7  # hexes of a detour over track that is drawn already


class Tracer:
    """Finds lines as a finger would trace a board's track: on where it can, and back from a dead end."""

    def __init__(self, board, hexes):
        self.ways = []
        """Each is a hex, the neighbours that some of its track joins, and those of them yet to be drawn."""
        for hex in sorted(hexes):
            for way in ways_of(board.tiles[hex]):
                ends = {board.map.links(hex)[edge] for edge in way}
                self.ways.append((hex, ends, set(ends)))

    def lines(self):
        for hex, _, undrawn in self.ways:
            while undrawn:
                line = [min(undrawn), hex]
                while len(line) < LONGEST and (more := self._way_on(line)):
                    line += more
                    for ends in self._undrawn(*line[-3:]):
                        ends -= {line[-3], line[-1]}
                # A line that begins or ends in a city would lay a tile there, so it turns back.
                yield [line[1], *line, line[-2]]

    def _undrawn(self, before, hex, after):
        pair = {before, after}
        return [left for at, ends, left in self.ways if at == hex and len(pair & ends) == 2 and pair & left]

    def _way_on(self, line):
        trails = [line[-2:]]
        for trail in trails:
            before, hex = trail[-2:]
            onward = {end for at, ends, _ in self.ways if at == hex and before in ends for end in ends}
            for after in sorted({before, *onward}):
                if self._undrawn(before, hex, after):
                    return [*trail[2:], after]
                if len(trail) < FARTHEST:
                    trails.append([*trail, after])
        return []

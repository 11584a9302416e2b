"""The benchmark's tables, as Markdown, and its plot."""

import statistics

from benchmarks.measure import Timing, show

RECORDED = "Other route finders (recorded)"
SECTIONS = ("Targets", RECORDED, "Growth", "By title and engine")
TARGETS = ("Work", "Target", "Measured", "Met")
SOLVES = ("Boards", "Engine", "Count", "Median", "Mean", "p99", "Worst", "Total", "Peak MB")
SITE_ROUTER = "18xx.games (recorded)"
PEERS = [
    ("Route finder", "Boards", "Recorded time", "Exact"),
    (
        "18xx.games auto router",
        "The real positions",
        "In the last table",
        "No: it has time-outs and a route cap",
    ),
    ("Rails", "GWR and C&O, towns simplified", "18 and 93 ms, search alone", "Yes, on 30 boards tried"),
    ("RL_18xx", "Its own 1867 games", "Mean 1.9 ms, p99 30 ms, worst 0.85 s", "Within a step budget"),
    (
        "rusty_train",
        "GWR, C&O and CNR",
        "7.4 s; 45 and 121 s on two cores",
        "No: 1130 on CNR, where 1150 is legal",
    ),
]


class Figures:
    def __init__(self):
        self.solves = {}  # (boards, engine) -> Timing
        self.rows = {RECORDED: PEERS}  # section -> rows, the first of them the heading

    def add(self, section, heading, *row):
        self.rows.setdefault(section, [heading]).append(row)

    def target(self, work, target, measured, met):
        self.add("Targets", TARGETS, work, target, measured, "yes" if met else "NO")

    def at_most(self, work, limit, seconds):
        self.target(work, f"≤ {show(limit)}", show(seconds), seconds <= limit)

    def at_least(self, work, least, ratio):
        self.target(
            work, f"≥ {least}x", f"{ratio:,.1f}x" if ratio < 100 else f"{ratio:,.0f}x", ratio >= least
        )

    def real(self, engine):
        timings = [
            timing
            for (boards, by), timing in self.solves.items()
            if by == engine and boards.startswith("real/")
        ]
        return Timing.join(timings) if timings else None

    def markdown(self):
        others = self.rows.pop("Targets", [None])[1:]
        self._judge_real()
        self._judge_hard()
        for row in sorted(others, key=lambda row: row[0].casefold()):
            self.add("Targets", TARGETS, *row)
        self._tabulate_solves()
        return "\n".join(f"## {name}\n\n{table(self.rows[name])}" for name in SECTIONS if name in self.rows)

    def _tabulate_solves(self):
        engines = dict.fromkeys(engine for _, engine in self.solves)
        every = {
            ("real/all", engine): timing for engine in engines if (timing := self.real(engine))
        } | self.solves
        for (boards, engine), timing in sorted(every.items(), key=lambda item: item[0][0]):
            times = map(show, (timing.median, timing.mean, timing.p99, timing.worst, timing.total))
            memory = f"{timing.peak_mb:.0f}" if timing.peak_mb else ""
            self.add("By title and engine", SOLVES, boards, engine, len(timing.seconds), *times, memory)

    def _judge_real(self):
        ours, baseline = self.real("auto"), self.real("baseline")
        if ours:
            for name, limit in (("median", 0.0007), ("mean", 0.0015), ("p99", 0.02), ("worst", 0.15)):
                self.at_most(f"{len(ours.seconds):,} real positions, {name}", limit, getattr(ours, name))
        if ours and baseline and len(ours.seconds) == len(baseline.seconds):
            self.at_least("The same, against the baseline", 19, baseline.total / ours.total)
        pairs = zip(self.real(SITE_ROUTER).seconds, ours.seconds, strict=True) if ours else ()
        if slow := [theirs / ours for theirs, ours in pairs if theirs > 1]:
            work = f"The {len(slow)} that take the 18xx.games router over 1 s (recorded), geometric mean"
            self.at_least(work, 1000, statistics.geometric_mean(slow))

    def _judge_hard(self):
        ours, baseline = self.solves.get(("hard", "auto")), self.solves.get(("hard", "baseline"))
        if ours:
            self.at_most(f"{len(ours.seconds)} hard boards, all proven, worst", 2, ours.worst)
            peak = ours.peak_mb or 0
            self.target("The same, peak memory", "< 300 MB", f"{peak:.0f} MB", 0 < peak < 300)
        if ours and baseline:
            self.at_least("The same, against the baseline", 17, baseline.total / ours.total)

    def plot(self, path):
        """How long each real position takes, for us and for the others."""
        import matplotlib

        matplotlib.use("svg")
        from matplotlib import pyplot

        curves = {
            "bestrun": self.real("auto"),
            "18xx.games router, listing alone (recorded)": self.real(SITE_ROUTER),
            "plain CP-SAT (baseline)": self.real("baseline"),
        }
        curves = {name: timing.seconds for name, timing in curves.items() if timing}
        with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "bestrun"}):
            figure, axes = pyplot.subplots(figsize=(8, 4), layout="constrained")
            for (name, seconds), color in zip(
                curves.items(), ("#0072b2", "#999999", "#e69f00"), strict=False
            ):
                shares = [100 * (n + 1) / len(seconds) for n in range(len(seconds))]
                axes.plot(sorted(seconds), shares, label=name, color=color, linewidth=2)
            axes.set(xscale="log", xlabel="Seconds for one position", ylabel="Real positions solved (%)")
            axes.set_xlim(left=5e-5)
            axes.grid(alpha=0.3)
            axes.legend(loc="lower right")
            figure.savefig(path, metadata={"Date": None})


def table(rows):
    heading, *body = rows
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in (heading, ["---"] * len(heading), *body))

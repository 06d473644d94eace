"""Prints the saved figures as Markdown, with a verdict on each target."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from statistics import median

from cases import CPP, INTERFACES, PYTHON, Case
from contenders import Figures
from results import Result, load_results
from works import all_cases

SPEED = "MB/s"
# What a driver's figure is multiplied by, for the units other than speed.
UNITS = {"ms": 1e3, "MB": 1e-6, "bytes": 1, "%": 1, "µs": 1}
COLUMNS = ["", *INTERFACES, "Fastest exact peer", "Lead", "Target"]


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 20 else f"{value:.1f}"


def times(ratio: float) -> str:
    return f"{ratio:,.0f}" if ratio >= 20 else f"{ratio:.1f}" if ratio >= 3 else f"{ratio:.2f}"


@dataclass(frozen=True)
class Row:
    case: Case
    result: Result

    def costs(self, runs: list[Figures]) -> list[float]:
        return [sum(run[name] for name in self.case.figures) for run in runs]

    def value(self, runs: list[Figures]) -> float:
        cost, unit = median(self.costs(runs)), self.case.unit
        return self.result.input_bytes / 1e6 / cost if unit == SPEED else cost * UNITS[unit]

    def cell(self, runs: list[Figures]) -> str:
        unit = self.case.unit
        return number(self.value(runs)) + ({SPEED: "", "%": "%"}.get(unit, f" {unit}"))

    def ratios(self, runs: list[Figures], ours: list[Figures]) -> list[float]:
        return sorted(a / b for a, b in zip(self.costs(runs), self.costs(ours), strict=True))

    @property
    def leader(self) -> list[Figures]:
        """The runs of ours that the peer is held against."""
        ours = self.result.ours
        return ours.get(self.case.leader) or next(iter(ours.values()))

    @property
    def peer(self) -> str | None:
        peers = self.result.peers
        return min(peers, key=lambda name: median(self.costs(peers[name])), default=None)

    @property
    def leads(self) -> list[float]:
        return self.ratios(self.result.peers[self.peer], self.leader) if self.peer else []

    def behind(self) -> dict[str, float]:
        """The interfaces that are further behind C++ than they may be, and how far."""
        ours = self.result.ours
        shares = {
            name: 1 - 1 / median(self.ratios(ours[name], ours[CPP]))
            for name in self.case.most_behind
            if name in ours and CPP in ours
        }
        return {
            name: share for name, share in shares.items() if share > self.case.most_behind[name]
        }

    def verdicts(self) -> list[str]:
        def verdict(either: dict[str, bool]) -> list[str]:
            word = "met" if any(either.values()) else "**missed**"
            return [f"{' or '.join(either)}: {word}"] if either else []

        case, either = self.case, {}
        if case.lead and self.peer:
            either[f"{case.lead:g}x"] = median(self.leads) >= case.lead
        if case.at_most:
            either[f"{case.at_most:g} {case.unit}"] = self.value(self.leader) <= case.at_most
        found = verdict(either)
        if case.memory_lead and self.peer:
            theirs, ours = (
                median(run["memory_bytes"] for run in runs)
                for runs in (self.result.peers[self.peer], self.leader)
            )
            found += verdict({f"1/{case.memory_lead:g} memory": theirs >= case.memory_lead * ours})
        if behind := self.behind():
            gaps = ", ".join(f"{name} {share:.0%}" for name, share in behind.items())
            found.append(f"**behind**: {gaps}")
        return found

    def peer_cells(self) -> list[str]:
        if not self.peer:
            return ["", ""]
        inexact, leads = self.result.inexact, self.leads
        peer = f"{self.peer}: {self.cell(self.result.peers[self.peer])}"
        if self.peer in inexact:
            peer += f" ({inexact[self.peer]:.1%} differ)"
        elif inexact:
            peer += f" (not exact: {', '.join(inexact)})"
        spread = f" ({times(leads[0])}–{times(leads[-1])})" if len(leads) > 1 else ""
        whose = "" if self.case.leader == PYTHON else f"{self.case.leader} "
        return [peer, f"{whose}{times(median(leads))}x{spread}"]

    def cells(self) -> list[str]:
        ours = self.result.ours
        speeds = [self.cell(ours[name]) if name in ours else "" for name in INTERFACES]
        return [self.case.name, *speeds, *self.peer_cells(), "; ".join(self.verdicts())]


def markdown(cases: Mapping[str, Case], results: Mapping[str, Result]) -> str:
    lines = []
    measured = (key for key in cases if key in results)
    for section, keys in groupby(measured, lambda key: key.split(": ")[0]):
        rule = ["---", *["---:"] * len(INTERFACES), "---", "---:", "---"]
        table = [COLUMNS, rule, *(Row(cases[key], results[key]).cells() for key in keys)]
        lines += [f"### {section}", "", *(f"| {' | '.join(row)} |" for row in table), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    print(markdown(all_cases(), load_results()))

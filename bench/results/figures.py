"""The figures of the templates, in which {{gain a b}} stands for Figures.gain("a", "b")."""

import html
import json
import math
import re
import shlex
import statistics
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from measurements import REAL, Measurement
from records import Record, Records, parse

# Only a stencil with constant coefficients has a plan this small beside its CSR arrays.
CONSTANT_STENCIL_SIZE = 0.05


def digits(value: float) -> str:
    if not math.isfinite(value):
        return ""
    return f"{value:.2f}" if value < 10 else f"{value:.1f}" if value < 100 else f"{value:,.0f}"


def escaped(name: str) -> str:
    return html.escape(name, quote=False).replace("|", r"\|")


def finite(values: dict[str, float]) -> dict[str, float]:
    return {case: value for case, value in values.items() if math.isfinite(value)}


def mean(values: Iterable[float]) -> float:
    numbers = list(values)
    if not numbers:
        return math.nan
    return statistics.geometric_mean(numbers) if all(numbers) else 0.0


class Figures:
    """Below, `names` are measurements between commas, and `group` is one set of their matrices."""

    def __init__(self, folder: Path, measurements: list[Measurement]) -> None:
        setting = json.loads((folder / "setting.json").read_text())
        self.facts: dict[str, str] = setting["facts"]
        self.versions: dict[str, str] = setting["peers"]
        self.measurements = {m.name: m for m in measurements}
        self.commands_run: dict[str, str] = {}
        self.records: dict[str, Records] = {m.name: {} for m in measurements}
        for m in measurements:
            if (file := folder / f"{m.name}.txt").exists():
                self.commands_run[m.name], _, output = file.read_text().partition("\n")
                self.records[m.name] = parse(output, m.lines)
        sizes = self.values("product-large,product-real,plans-systems", "size")
        self.constant = [case for case, size in sizes.items() if size < CONSTANT_STENCIL_SIZE]

    def fill(self, template: str) -> str:
        def call(match: re.Match[str]) -> str:
            method, *words = shlex.split(match[1])
            return str(getattr(self, method)(*words))

        return re.sub(r"\{\{(.+?)\}\}", call, template)

    def cases(self, names: str, group: str = "") -> dict[str, Record]:
        return {
            case: record
            for name in names.split(",")
            for own_group, records in self.records[name].items()
            for case, record in records.items()
            if group in ("", own_group)
        }

    def values(self, names: str, key: str, group: str = "") -> dict[str, float]:
        return {case: float(r[key]) for case, r in self.cases(names, group).items() if key in r}

    def without_stencils(self, values: dict[str, float]) -> list[float]:
        return [value for case, value in values.items() if case not in self.constant]

    def why_not(self, names: str) -> str:
        measurement = self.measurements[names.split(",")[0]]
        if measurement.name in self.commands_run:
            return "Not measured: no matrix suits"
        lacking = [need for need in measurement.needs if not self.versions[need]]
        return f"Not measured: {lacking[0]} is missing" if lacking else "Not measured yet"

    # Words

    def fact(self, key: str) -> str:
        return escaped(self.facts[key])

    def peers(self) -> str:
        named = {peer: version for peer, version in self.versions.items() if peer != REAL}
        return ", ".join(f"{peer} {v or '(not installed)'}" for peer, v in named.items())

    def stencils(self) -> str:
        return escaped(", ".join(self.constant)) or "none"

    def suite(self, name: str) -> str:
        """The cells: matrices, entries."""
        entries = self.values(name, "entries").values()
        if not entries:
            return f"{self.why_not(name)} |"
        return f"{len(entries)} | {min(entries):,.0f} to {max(entries):,.0f}"

    def fastest_peers(self, names: str) -> str:
        words = {"mkl": "MKL", "eigen": "Eigen", "plain": "the plain loop", "librsb": "librsb"}
        wins = Counter(words[r["peer"].split("-")[0]] for r in self.cases(names).values())
        return ", ".join(f"{peer} {count}" for peer, count in wins.most_common())

    def commands(self) -> str:
        return "\n".join(f"{name:16} {command}" for name, command in self.commands_run.items())

    # Cells of tables

    def one(self, name: str, key: str) -> str:
        """The figure of a measurement with one case, as it was printed."""
        printed = (record[key] for record in self.cases(name).values() if key in record)
        return next(printed, self.why_not(name))

    def gain(self, names: str, key: str = "ratio", group: str = "") -> str:
        """The cells: cases, mean, mean without constant stencils, worst."""
        tried = self.values(names, key, group)
        if not (values := finite(tried)):
            return f"{self.why_not(names)} | | |"
        count = f"{len(values)} of {len(tried)}" if len(values) < len(tried) else len(values)
        others = self.without_stencils(values)
        without = digits(mean(others)) if len(others) < len(values) else ""
        worst = min(values, key=values.__getitem__)
        last = f"{digits(values[worst])} ({escaped(worst)})" if len(values) > 1 else ""
        return f"{count} | {digits(mean(values.values()))} | {without} | {last}"

    def cost(self, names: str, key: str = "ratio", group: str = "") -> str:
        """The cells: cases, median, largest."""
        if not (values := finite(self.values(names, key, group))):
            return f"{self.why_not(names)} | |"
        worst = max(values, key=values.__getitem__)
        median = digits(statistics.median(values.values()))
        return f"{len(values)} | {median} | {digits(values[worst])} ({escaped(worst)})"

    def headline(self, names: str, *keys: str) -> str:
        """The cells: mean without constant stencils, worst. Of several keys the least counts."""
        columns = [finite(self.values(names, key)) for key in keys or ["ratio"]]
        least = {case: min(c.get(case, math.inf) for c in columns) for case in columns[0]}
        if not (others := self.without_stencils(least)):
            return f"{self.why_not(names)} |"
        return f"{mean(others):.1f} | {digits(min(least.values()))}"

    def growth(self, name: str, narrow: str, *wider: str) -> str:
        """A cell for each wider block: its time for one vector, over that in the narrow block."""
        widths = [int(width) for width in (narrow, *wider)]
        times = [self.values(name, "seconds sprat", f"real, {w} vectors") for w in widths]
        if not (cases := times[-1]):
            return self.why_not(name) + " |" * (len(wider) - 1)
        each = [mean(t[case] for case in cases) / w for t, w in zip(times, widths, strict=True)]
        return " | ".join(digits(time / each[0]) for time in each[1:])

    def each_solve(self, group: str) -> str:
        """A row for each system: name, rows, and for each preconditioner Sprat's time and gains."""
        columns = [
            self.values(f"{table}-{group}", key)
            for table, key in [
                ("jacobi", "milliseconds"),
                ("jacobi", "ratio"),
                ("factors", "milliseconds"),
                ("factors", "ratio"),
                ("expert", "ratio"),
            ]
        ]
        rows = self.values("plans-systems,product-real", "rows")
        return "".join(
            f"| {escaped(case)} | {rows.get(case, math.nan):,.0f} | "
            + " | ".join(digits(column.get(case, math.nan)) for column in columns)
            + " |\n"
            for case in columns[1]
        )

"""Draw each matrix's speed-up as a bar chart in SVG."""

import html
import math
from collections.abc import Iterator

from figures import digits

COLOURS = ["#1f6fb2", "#e08a1e"]


def text(x: float, y: float, words: str, more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {more}>{html.escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def chart(runs: list[str], ratios: dict[str, list[dict[str, float]]]) -> Iterator[str]:
    """For each set of matrices, `ratios` has those of each run.

    Bars grow from 1 on a log scale, so a loss points the other way.
    """
    logs = [math.log2(r) for series in ratios.values() for one in series for r in one.values()]
    low, high = math.floor(min(-0.5, *logs, 0) - 0.2), math.ceil(max(1, *logs, 0))
    width, left, bar = 760, 210, 12

    def x_of(ratio: float) -> float:
        return left + (math.log2(ratio) - low) / (high - low) * (width - left - 45)

    marks = [
        text(12, 22, "One product: Sprat's speed over each matrix's fastest peer", 'font-size="15"')
    ]
    y = 34.0
    for run, colour in zip(runs, COLOURS, strict=False):
        marks += [box(12, y, 10, 10, colour), text(28, y + 9, run)]
        y += 16
    top = y = y + 24
    for group, series in ratios.items():
        marks.append(text(12, y + 12, group, 'font-weight="bold"'))
        y += 20
        for name in sorted(series[0], key=series[0].__getitem__, reverse=True):
            marks.append(text(left - 8, y + bar * len(runs) / 2 + 3, name, 'text-anchor="end"'))
            for one, colour in zip(series, COLOURS, strict=False):
                if name in one:
                    start, end = sorted([x_of(1), x_of(one[name])])
                    marks.append(box(start, y, end - start, bar - 1, colour))
                    marks.append(text(end + 4, y + 9, digits(one[name]), 'font-size="10"'))
                y += bar
            y += 5
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{y + 10}" '
        f'viewBox="0 0 {width} {y + 10}" font-family="sans-serif" font-size="12" fill="#222">'
    )
    yield box(0, 0, width, y + 10, "#fff")
    for tick in (2.0**power for power in range(low, high + 1)):
        yield box(x_of(tick) - 0.5, top, 1, y - top, "#222" if tick == 1 else "#ddd")
        yield text(x_of(tick), top - 6, f"{tick:g}x", 'text-anchor="middle"')
    yield from marks
    yield "</svg>"

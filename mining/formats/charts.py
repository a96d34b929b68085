"""Line charts as SVG, for a page, a self-contained report or a file of their own.

Only presentation attributes are used, so a strict content security policy refuses nothing. Text
takes the colour of the page around it. In a page the chart fills the width it is given while its
text keeps its size: labels are placed by percentage, and only the lines are stretched.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby

# Each colour has a contrast of 3:1 or more on both the light and the dark surface.
COLOURS = ("#3b7dd8", "#d9620f", "#14947f", "#b45fc9", "#a8871a", "#d9506f", "#7c8594", "#5b9a2a")
DASHES = ("none", "7 4", "2 4", "10 4 2 4", "14 5")
MARKERS = (
    "M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
    "M-3.2-3.2h6.4v6.4h-6.4z",
    "M0-4.5l4.2 7.5h-8.4z",
    "M0-4.6l4.6 4.6-4.6 4.6-4.6-4.6z",
    "M0 4.5l4.2-7.5h-8.4z",
    "M-1.3-4h2.6v2.7h2.7v2.6h-2.7v2.7h-2.6v-2.7h-2.7v-2.6h2.7z",
)
WIDTH = 640
# Left and right are shares of the width; the rest are pixels.
_LEFT, _RIGHT, _TOP, _LINE = 0.11, 0.95, 34, 20
_MOST_TICKS, _MOST_MARKERS = 6, 14
# What fits across a phone, in characters.
_ROOM = 42
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

Values = Sequence[float | None]


@dataclass(frozen=True)
class Series:
    """Points joined in the order given. None or NaN leaves a gap in the line or in the band."""

    label: str
    x: Sequence[float]
    y: Values
    low: Values = ()
    high: Values = ()


@dataclass(frozen=True)
class Axis:
    """A bound left out follows the data. `percent` shows 0.5 as 50%.

    `ticks` maps positions to labels, such as months; some are skipped if all would not fit.
    """

    title: str = ""
    low: float | None = None
    high: float | None = None
    percent: bool = False
    ticks: Mapping[float, str] | None = None


@dataclass(frozen=True)
class LineChart:
    """`title` and `description` are for screen readers; a file also shows the title."""

    title: str
    series: Sequence[Series]
    x: Axis = Axis()
    y: Axis = Axis()
    description: str = ""
    height: int = 220
    legend: bool = True

    def svg(self) -> str:
        """An element to put in HTML."""
        body, height = self._drawing()
        return f'<svg class="chart" width="100%" height="{height}" {self._opening()}{body}</svg>'

    def document(self) -> str:
        """A file: dark on white, wherever it is shown."""
        body, height = self._drawing()
        width, top = WIDTH + 32, 44
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height + top + 8}" '
            f'viewBox="0 0 {width} {height + top + 8}" color="#1c2026" '
            f'font-family="system-ui, sans-serif" {self._opening()}'
            '<rect width="100%" height="100%" fill="#fff"/>'
            f'<text x="16" y="28" font-size="15" font-weight="600">{_text(self.title, 76)}</text>'
            f'<svg x="16" y="{top}" width="{WIDTH}" height="{height}" overflow="visible">{body}'
            "</svg></svg>\n"
        )

    def _opening(self) -> str:
        lines = f"Lines: {', '.join(series.label for series in self.series)}."
        return (
            f'role="img" aria-label="{_text(self.title)}" font-size="12" fill="currentColor" '
            f'overflow="visible"><title>{_text(self.title)}</title>'
            f"<desc>{_text(self.description or lines)}</desc>"
        )

    def _drawing(self) -> tuple[str, int]:
        xs = [x for series in self.series for x in series.x]
        ys = [y for series in self.series for y in (*series.y, *series.low, *series.high)]
        x = _Scale.of(self.x, xs, _LEFT * WIDTH, _RIGHT * WIDTH)
        y = _Scale.of(self.y, ys, _TOP + self.height, _TOP)
        foot = _TOP + self.height + _LINE * (2 if self.x.title else 1) + 8
        legend = list(self._legend(foot + 16)) if self.legend else []
        height = foot + _LINE * math.ceil(len(legend) / self._columns()) + 4
        numbered = list(enumerate(self.series))
        parts = [
            *self._axes(x, y),
            f'<svg width="100%" height="{height}" viewBox="0 0 {WIDTH} {height}" '
            'preserveAspectRatio="none">',
            *(band for n, series in numbered for band in _bands(n, series, x, y)),
            *(line for n, series in numbered for line in _lines(n, series, x, y)),
            "</svg>",
            *(marker for n, series in numbered for marker in _markers(n, series, x, y)),
            *legend,
        ]
        return "".join(parts), height

    def _axes(self, x: "_Scale", y: "_Scale") -> Iterator[str]:
        left, right, bottom = _across(x.start), _across(x.end), y.start
        rule = 'stroke="currentColor" stroke-opacity'
        yield f'<text y="14" font-weight="600">{_text(self.y.title)}</text>'
        for value, label in y.ticks.items():
            at = f"{y(value):.1f}"
            yield f'<line x1="{left}" x2="{right}" y1="{at}" y2="{at}" {rule}="0.13"/>'
            yield f'<text x="{left}" y="{at}" dx="-6" dy="4" text-anchor="end">'
            yield f"{_text(label)}</text>"
        yield f'<line x1="{left}" x2="{right}" y1="{bottom}" y2="{bottom}" {rule}="0.55"/>'
        for value, label in x.ticks.items():
            at = _across(x(value))
            yield f'<line x1="{at}" x2="{at}" y1="{bottom}" y2="{bottom + 4}" {rule}="0.55"/>'
            yield f'<text x="{at}" y="{bottom + 18}" text-anchor="middle">{_text(label)}</text>'
        yield (
            f'<text x="{_across((x.start + x.end) / 2)}" y="{bottom + 38}" text-anchor="middle" '
            f'font-weight="600">{_text(self.x.title)}</text>'
        )

    def _columns(self) -> int:
        return 2 if all(len(series.label) <= 16 for series in self.series) else 1

    def _legend(self, top: int) -> Iterator[str]:
        for n, series in enumerate(self.series):
            row, column = divmod(n, self._columns())
            yield (
                f'<svg x="{column * 50}%" y="{top + row * _LINE}" overflow="visible">'
                f'<path d="M0-4h34" {_stroke(n)}/>'
                f'<g transform="translate(17 -4)">{_marker(n)}</g>'
                f'<text x="42">{_text(series.label, _ROOM)}<title>{_text(series.label)}</title>'
                "</text></svg>"
            )


@dataclass(frozen=True)
class _Scale:
    """Values to pixels. A value beyond a bound is drawn on the bound."""

    low: float
    high: float
    start: float
    end: float
    ticks: Mapping[float, str]

    def __call__(self, value: float) -> float:
        share = min(max((value - self.low) / (self.high - self.low), 0), 1)
        return self.start + share * (self.end - self.start)

    @classmethod
    def of(cls, axis: Axis, values: Values, start: float, end: float) -> "_Scale":
        known = [v for v in (*values, *(axis.ticks or ())) if v is not None and math.isfinite(v)]
        low = min(known, default=0) if axis.low is None else axis.low
        high = max(known, default=1) if axis.high is None else axis.high
        if high <= low:
            low, high = (low - 1, low + 1) if axis.ticks else (low, low + (abs(low) or 1) / 10)
        if axis.ticks:
            inside = [tick for tick in sorted(axis.ticks.items()) if low <= tick[0] <= high]
            fitting = max(2, _ROOM // (max(map(len, axis.ticks.values())) + 2))
            return cls(
                low, high, start, end, dict(inside[:: math.ceil(len(inside) / fitting) or 1])
            )
        rough = (high - low) / (_MOST_TICKS - 1)
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough * 0.999)
        first, last = round(low / step, 6), round(high / step, 6)
        low = math.floor(first) * step if axis.low is None else low
        high = math.ceil(last) * step if axis.high is None else high
        steps = range(math.ceil(round(low / step, 6)), math.floor(round(high / step, 6)) + 1)
        ticks = {
            n * step: f"{n * step * 100:.6g}%" if axis.percent else f"{n * step:,.9g}"
            for n in steps
        }
        return cls(low, high, start, end, ticks)


def _runs(*columns: Values) -> Iterator[list[tuple[float, ...]]]:
    """The stretches of rows in which nothing is missing."""
    rows = [
        tuple(math.nan if value is None else value for value in row)
        for row in zip(*columns, strict=True)
    ]
    for whole, run in groupby(rows, lambda row: all(map(math.isfinite, row))):
        if whole:
            yield list(run)


def _bands(n: int, series: Series, x: _Scale, y: _Scale) -> Iterator[str]:
    colour = COLOURS[n % len(COLOURS)]
    for run in _runs(series.x, series.low, series.high) if len(series.low) else ():
        edge = [(at, high) for at, _, high in run] + [(at, low) for at, low, _ in reversed(run)]
        # A lone point's band has no width, so it is drawn as a bar.
        bar = f'stroke="{colour}" stroke-width="6" stroke-opacity="0.25"' if len(run) == 1 else ""
        yield f'<polygon points="{_points(edge, x, y)}" fill="{colour}" fill-opacity="0.14" {bar}/>'


def _lines(n: int, series: Series, x: _Scale, y: _Scale) -> Iterator[str]:
    for run in _runs(series.x, series.y):
        yield (
            f'<polyline points="{_points(run, x, y)}" {_stroke(n)} stroke-linejoin="round" '
            'vector-effect="non-scaling-stroke"/>'
        )


def _markers(n: int, series: Series, x: _Scale, y: _Scale) -> Iterator[str]:
    """On some points of a long line, and on the first of every stretch, which may be its only."""
    stride = math.ceil(len(series.x) / _MOST_MARKERS)
    for run in _runs(series.x, series.y):
        for at, value in run[::stride]:
            place = f'x="{_across(x(at))}" y="{y(value):.1f}"'
            yield f'<svg {place} overflow="visible">{_marker(n)}</svg>'


def _points(points: Sequence[tuple[float, ...]], x: _Scale, y: _Scale) -> str:
    return " ".join(f"{x(at):.1f},{y(value):.1f}" for at, value in points)


def _stroke(n: int) -> str:
    colour, dashes = COLOURS[n % len(COLOURS)], DASHES[n % len(DASHES)]
    return f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'


def _marker(n: int) -> str:
    return f'<path d="{MARKERS[n % len(MARKERS)]}" fill="{COLOURS[n % len(COLOURS)]}"/>'


def _across(pixels: float) -> str:
    return f"{pixels / WIDTH:.2%}"


def _text(text: str, most: int | None = None) -> str:
    if most and len(text) > most:
        text = text[: most - 1] + "…"
    return escape(_NOT_XML.sub("", text))

import math
import random
from xml.etree import ElementTree

import numpy as np
from django.template import Context, Template

from mining.formats.charts import Axis, LineChart, Series


def drawn(*series, **options):
    return ElementTree.fromstring(LineChart("Title", series, **options).svg())


def texts(svg):
    return [text.text for text in svg.iter("text")]


def test_a_missing_point_breaks_the_line_and_its_band_and_a_lone_point_still_shows():
    y = [0.1, 0.2, None, 0.4, math.nan]
    svg = drawn(Series("A", range(5), y, y, y), legend=False)
    assert [len(line.get("points").split()) for line in svg.iter("polyline")] == [2, 1]
    assert len(list(svg.iter("polygon"))) == 2
    assert len(list(svg.iter("path"))) == 3


def test_axes_show_round_percentages_and_as_many_given_labels_as_fit():
    months = {n: f"Month {n}" for n in range(36)}
    svg = drawn(
        Series("A", np.arange(36), np.linspace(0.02, 0.27, 36)),
        x=Axis("When", ticks=months),
        y=Axis("Share", low=0, percent=True),
    )
    assert {"When", "Share", "0%", "10%", "30%", "Month 0", "A"} <= set(texts(svg))
    assert 3 <= len(set(texts(svg)) & set(months.values())) <= 5


def test_series_differ_in_more_than_colour():
    svg = drawn(*(Series(str(n), [0, 1], [n, n]) for n in range(5)))
    assert len({line.get("stroke-dasharray") for line in svg.iter("polyline")}) == 5


def test_text_stays_text_and_nothing_needs_a_style_or_a_script():
    nasty = '"><script>alert(1)</script>\x0b&'
    chart = LineChart(nasty, [Series(nasty, [0], [1])], Axis(nasty, ticks={0: nasty}), Axis(nasty))
    page = Template("{% load charts %}{% chart it %}").render(Context({"it": chart}))
    for svg in map(ElementTree.fromstring, (page, chart.document())):
        assert svg.get("aria-label") == nasty.replace("\x0b", "")
        assert not [it for it in svg.iter() if "script" in it.tag or "style" in it.attrib]


def test_any_numbers_are_drawn_inside_the_picture():
    rng = random.Random(0)
    for _ in range(200):
        size, scale = rng.randrange(4), 10 ** rng.randint(-6, 9)
        x, y = ([rng.choice([0, 1, rng.uniform(-1, 1)]) * scale for _ in range(size)] for _ in "xy")
        svg = drawn(Series("A", x, y), y=Axis(low=rng.choice([None, 0])))
        for line in svg.iter("polyline"):
            points = np.array([point.split(",") for point in line.get("points").split()], float)
            assert ((points > 0) & (points < [640, float(svg.get("height"))])).all()

"""Thinning and drawing, on made-up tables."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest
import vl_convert
from hypothesis import given, settings
from hypothesis import strategies as st

from service import plots
from service.plots.figure import Axis, Figure, Layer, Panel
from service.plots.subject import Subject
from service.plots.thinning import thinned
from service.plots.vega import chart
from tests.dashboard.specs import MARKUP


def subject(spec=None, result=None, **tables):
    return Subject(tables, tables.get, spec or {}, result or {})


def drawn(chart):
    svg = vl_convert.vegalite_to_svg(json.dumps(chart, allow_nan=False))
    assert "NaN" not in svg
    return ElementTree.fromstring(svg)


def words(svg):
    return [element.text for element in svg.findall(".//{*}text")]


def convergence(values):
    history = {"evaluations": np.arange(1, len(values) + 1), "best_value": np.array(values, float)}
    return plots.draw("convergence", [subject(history=history)], 600)


@given(st.integers(1, 20_000), st.integers(0, 100))
@settings(max_examples=25)
def test_thinning_keeps_real_rows_in_order_with_the_extremes(count, seed):
    random = np.random.default_rng(seed)
    x, y = np.arange(count), random.standard_cauchy(count)
    y[1:][random.random(count - 1) < 0.1] = np.nan
    layers = [Layer("line", x, y), Layer("dots", x, y), Layer("band", x, y, y2=y + 1)]
    (line, dots, band) = thinned(layers)[0].values()
    for kept in (line, dots):
        assert len(kept["x"]) <= 3_004
        assert (np.diff(kept["x"]) > 0).all()
        np.testing.assert_array_equal(kept["y"], y[kept["x"].astype(int)])
        assert (np.nanmin(kept["y"]), np.nanmax(kept["y"])) == (np.nanmin(y), np.nanmax(y))
    assert not (np.interp(x, band["x"], band["y"]) > y).any()
    assert not (np.interp(x, band["x"], band["y2"]) < y + 1).any()


def test_a_million_rows_make_a_small_chart_that_shows_a_lone_spike_and_says_it_is_thinned():
    x = np.arange(1_000_000.0)
    residual = np.sin(x)
    residual[123_457] = 99
    table = {"row": x, "observed": x + residual, "fitted": x, "residual": residual}
    for name in ("fit", "predicted", "residuals"):
        made = plots.draw(name, [subject(residuals=table)], 800)
        assert len(json.dumps(made)) < 400_000
        assert "of 1,000,000 points" in made["description"]
    assert {"x": 123_457, "y": 99} in made["concat"][0]["layer"][1]["data"]["values"]


@pytest.mark.parametrize(
    "values",
    [
        [], [1], [0, 0], [np.nan, np.inf], [np.nan, 3, 2], [1e308, -1e308, 0, 1],
        [1e304, 1e-320, 0], [1, 1 + 2e-16], [-1e-300, -2e-300], [5e-324, 0], [1e-310, 1e-320],
    ],
    ids=str,
)  # fmt: skip
def test_any_values_can_be_drawn(values):
    assert "evaluations" in words(drawn(convergence(values)))


@pytest.mark.parametrize(
    ("values", "scale"),
    [([100, 1e-9], "log"), ([100, 1e-9, 0], "log"), ([9, 2], None), ([1e5, 1, -1], None)],
)
def test_the_axis_is_logarithmic_where_that_shows_more(values, scale):
    layer = convergence(values)["concat"][0]["layer"][0]
    assert layer["encoding"]["y"]["scale"].get("type") == scale
    assert [row["y"] for row in layer["data"]["values"]] == values


def test_zero_is_labelled_at_the_foot_of_a_logarithmic_axis():
    labels = words(drawn(convergence([100, 1e-9, 0])))
    assert labels[labels.index("evaluations") + 1] == "0"


def test_a_table_named_history_is_enough_for_a_plot():
    new_kind = subject(history={"generation": np.arange(3), "spread": np.array([3.0, 2, 1])})
    assert list(plots.offered([new_kind])) == ["convergence"]
    assert {"generation", "spread"} <= set(words(drawn(plots.draw("convergence", [new_kind], 600))))


@pytest.mark.parametrize(
    "text",
    [
        MARKUP,
        "__proto__",
        "toString",
        "if",
        "a.b[0]",
        "'+datum.x+'",
        "</text>]]>",
        "日本語 😀",
        "a\0b\u2028c\\",
    ],
)
def test_text_stays_text_in_every_place(text):
    layers = [Layer("cells", 0, 0, text, text=text, hint=text), Layer("dots", 0, 0, "other")]
    panel = Panel(
        Axis(text, categories=[text, "", ""]), Axis(text, categories=["row"]), layers, text
    )
    svg = drawn(chart(Figure([panel], aspect=1), "title", 1200))
    shown = text.replace("\0", " ").replace("\u2028", " ")
    # The cell, a label, two axes' titles, the panel's title and the legend; narrow ones are cut.
    found = [word for word in words(svg) if word and shown.startswith(word.removesuffix("…"))]
    assert len(found) == 6
    assert shown in found


def test_plots_with_nothing_to_show_are_still_drawn():
    nothing = np.array([])
    untrained = {"evaluations": nothing, "best_value": nothing, "phase": nothing.astype(object)}
    assert "evaluations" in words(
        drawn(plots.draw("convergence", [subject(history=untrained)], 600))
    )
    unlike = [subject(estimates={"t": nothing, f"{name}_mean": nothing}) for name in "ab"]
    assert "a" in words(drawn(plots.draw("state", unlike[:1], 600)))
    assert "State" in words(drawn(plots.draw("state", unlike, 600)))


def test_steps_ahead_are_not_drawn_after_the_rows_of_another_series():
    rows = {"row": np.array([1, 2, 1, 2]), "test": np.array([False, False, True, True])}
    predictions = rows | dict.fromkeys(["a_observed", "a_predicted"], np.arange(4.0))
    tables = {"predictions": predictions, "forecast": {"step": [1], "a_predicted": [9]}}
    job = subject({"objective": {"test_series": ["b"]}}, {"series": ["a"]}, **tables)
    (layer,) = plots.draw("forecast", [job], 600)["concat"][0]["layer"]
    assert [row["y"] for row in layer["data"]["values"]] == [2, 3, 2, 3]
    assert layer["encoding"]["y"]["axis"]["title"].strip() == "b"


def test_three_features_are_projected_without_distortion_if_they_lie_in_a_plane():
    flat = np.array([[0, 0], [3, 0], [0, 4], [3, 4], [1, 1.0]])
    points = flat @ np.linalg.qr(np.random.default_rng(0).normal(size=(3, 3)))[0][:2] + 7
    result = {"features": list("abc"), "centers": points[-1:].tolist(), "sizes": [5]}
    data = dict(zip("abc", points.T, strict=True))
    job = subject(result=result, dataset=data, assignments={"cluster": np.zeros(5)})
    dots, center = plots.draw("clusters", [job], 600)["concat"][0]["layer"]
    seen = np.array([(row["x"], row["y"]) for row in dots["data"]["values"]])
    np.testing.assert_allclose(np.hypot(*(seen - seen[0]).T), [0, 3, 4, 5, 2**0.5], atol=1e-9)
    assert center["data"]["values"][0]["x"] == pytest.approx(seen[-1, 0])


def test_a_box_has_the_quartiles_and_leaves_out_the_outlier():
    values = np.array([1, 2, 3, 4, 5, 6, 7, 8, 50, np.nan])
    names = {"problem": np.full(10, "p", object), "algorithm": np.full(10, "a", object)}
    job = subject(result={"ranks": {"a": 1}, "metrics": {"p": "v"}}, runs=names | {"value": values})
    layers = plots.draw("boxes", [job], 600)["concat"][0]["layer"]
    spans = [(row["x"], row.get("x2")) for layer in layers for row in layer["data"]["values"]]
    assert spans == [(1, 8), (3, 7), (50, None), (5, None)]


def test_the_particle_histogram_goes_by_weight():
    cloud = {"x": np.array([0.0, 1]), "weight": np.array([0.9, 0.1])}
    job = subject(particles=cloud, estimates={})
    bars = plots.draw("particles", [job], 600)["concat"][0]["layer"][0]["data"]["values"]
    assert [bar["y2"] for bar in bars if bar["y2"]] == pytest.approx([90, 10])


def filtered(ess, spec=None, result=None, **tables):
    estimates = {"t": np.arange(1, 4), "level_mean": np.ones(3), "ess": np.array(ess)}
    return subject(spec, result, estimates=estimates, **tables)


def test_a_ripple_in_the_effective_sample_size_does_not_fill_its_plot():
    labels = words(drawn(plots.draw("ess", [filtered([127.98, 127.99, 128])], 600)))
    assert {"10", "100"} <= set(labels)
    assert "ess" not in plots.offered([filtered([1e4] * 3, result={"best": {}})])


@pytest.mark.parametrize(
    ("sensor", "is_drawn"),
    [("normal(level, 1)", True), ("student_t(4, level, 1)", True), ("normal(level^2, 1)", False)],
)
def test_readings_are_drawn_where_they_measure_the_state_itself(sensor, is_drawn):
    spec = {"objective": {"observe": {"gauge": sensor}}}
    job = filtered([9] * 3, spec, dataset={"gauge": np.ones(3)})
    assert ("reading" in words(drawn(plots.draw("state", [job], 600)))) == is_drawn


@pytest.mark.parametrize(
    ("x", "expected", "unwanted"),
    [
        (np.array([0, 8e-10]), {"0", "4e-10"}, "0e+0"),
        (np.array([1, 3]), {"1", "2", "3"}, "1.5"),
        (np.array(["2025-03-01T13", "2025-03-02T01"], "M8[ms]"), {"18:00", "Mar 2"}, "06 PM"),
    ],
)
def test_ticks_read_as_people_write_them(x, expected, unwanted):
    panel = Panel(Axis(), Axis(), [Layer("line", x, [100, 200], "5")])
    labels = set(words(drawn(chart(Figure([panel], legend="subject"), "", 600))))
    assert expected | {"subject"} <= labels
    assert unwanted not in labels

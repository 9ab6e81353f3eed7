import json

import pytest

from service.plots import export

pytestmark = pytest.mark.slow


def chart(title):
    encoding = {"x": {"field": "x", "type": "quantitative"}}
    spec = {"title": title, "data": {"values": [{"x": 1}]}, "mark": "point", "encoding": encoding}
    return json.dumps(spec).encode()


def test_one_process_draws_plot_after_plot_and_is_replaced_if_it_ends(monkeypatch):
    monkeypatch.setattr(export, "_idle", idle := [])
    assert "Größe".encode() in export.picture(chart("Größe"), "svg")
    [first] = idle
    assert export.picture(chart("second"), "png").startswith(b"\x89PNG")
    assert idle == [first]
    first.process.kill()
    assert b"third" in export.picture(chart("third"), "svg")
    with pytest.raises(RuntimeError):
        export.picture(b'{"mark": "no such mark"}', "svg")
    assert idle == []

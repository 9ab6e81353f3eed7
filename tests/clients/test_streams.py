"""Streams through the Python client, and the manual's example of them."""

from datetime import UTC, datetime

import numpy as np
import pandas as pd
import pytest
from swarmd_client import RefusedError, ResultWarning, streams

from harness.filter_models import one_state

SPEC = {"kind": "filter", "objective": one_state(next="normal(x, sqrt(dt))") | {"time": "when"}}


def test_frames_rows_and_dates_of_any_type_equal_a_job(client, monkeypatch):
    when = pd.date_range("2025-01-01", periods=6, freq="90s", unit="ns")
    frame = pd.DataFrame({"when": when, "z": [1, np.nan, 2, 3, np.nan, 4]})
    stream = client.create_stream(SPEC | {"labels": ["frames"]})
    assert stream.send_rows(frame[:2])["t"] == [1, 2]
    stream.send_rows({"when": frame.when.to_numpy()[2:3], "z": np.float32([2])})
    stream.send(frame.iloc[3].to_dict())
    stream.send({"when": datetime(2025, 1, 1, 0, 6, tzinfo=UTC), "z": float("nan")})
    for _ in range(2):
        last = stream.send({"when": "2025-01-01 00:07:30", "z": 4}, idempotency_key="last")
    monkeypatch.setattr(streams, "_PAGE_ROWS", 4)
    expected = client.run(SPEC, frame).table("estimates")
    assert client.stream(stream.id).table() == expected
    assert (last["x_mean"], stream.rows) == (expected["x_mean"][-1], 6)
    assert stream.table("readings", pd.DataFrame, after=5).z.tolist() == [4]
    assert [found.id for found in client.streams(label=["frames"])] == [stream.id]
    assert stream.plot().startswith(b"<svg")

    with pytest.warns(ResultWarning, match="row 7"):
        stream.send({"when": "2025-01-01 00:08:00", "z": 1e6})
    stream.delete()
    with pytest.raises(RefusedError, match="unknown stream"):
        stream.send({"when": "2025-01-01 00:09:00", "z": 1})

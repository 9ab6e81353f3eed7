from typing import Literal

StreamDevice = Literal["cpu", "gpu"]

STREAM_DEVICE_VALUES: set[StreamDevice] = {"cpu", "gpu"}


def check_stream_device(value: str) -> StreamDevice:
    if value in STREAM_DEVICE_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {STREAM_DEVICE_VALUES!r}")

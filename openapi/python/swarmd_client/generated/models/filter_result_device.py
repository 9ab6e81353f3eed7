from typing import Literal

FilterResultDevice = Literal["cpu", "gpu"]

FILTER_RESULT_DEVICE_VALUES: set[FilterResultDevice] = {"cpu", "gpu"}


def check_filter_result_device(value: str) -> FilterResultDevice:
    if value in FILTER_RESULT_DEVICE_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {FILTER_RESULT_DEVICE_VALUES!r}")

from typing import Literal

OptimizeResultDevice = Literal["cpu", "gpu"]

OPTIMIZE_RESULT_DEVICE_VALUES: set[OptimizeResultDevice] = {"cpu", "gpu"}


def check_optimize_result_device(value: str) -> OptimizeResultDevice:
    if value in OPTIMIZE_RESULT_DEVICE_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {OPTIMIZE_RESULT_DEVICE_VALUES!r}")

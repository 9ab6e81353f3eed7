from typing import Literal

CompareResultDevice = Literal["cpu", "gpu"]

COMPARE_RESULT_DEVICE_VALUES: set[CompareResultDevice] = {"cpu", "gpu"}


def check_compare_result_device(value: str) -> CompareResultDevice:
    if value in COMPARE_RESULT_DEVICE_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {COMPARE_RESULT_DEVICE_VALUES!r}")

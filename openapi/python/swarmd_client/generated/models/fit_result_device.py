from typing import Literal

FitResultDevice = Literal["cpu", "gpu"]

FIT_RESULT_DEVICE_VALUES: set[FitResultDevice] = {"cpu", "gpu"}


def check_fit_result_device(value: str) -> FitResultDevice:
    if value in FIT_RESULT_DEVICE_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {FIT_RESULT_DEVICE_VALUES!r}")

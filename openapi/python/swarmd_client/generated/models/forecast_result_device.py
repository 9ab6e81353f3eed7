from typing import Literal

ForecastResultDevice = Literal["cpu", "gpu"]

FORECAST_RESULT_DEVICE_VALUES: set[ForecastResultDevice] = {"cpu", "gpu"}


def check_forecast_result_device(value: str) -> ForecastResultDevice:
    if value in FORECAST_RESULT_DEVICE_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {FORECAST_RESULT_DEVICE_VALUES!r}")

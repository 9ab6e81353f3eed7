from typing import Literal

TrainResultDevice = Literal["cpu", "gpu"]

TRAIN_RESULT_DEVICE_VALUES: set[TrainResultDevice] = {"cpu", "gpu"}


def check_train_result_device(value: str) -> TrainResultDevice:
    if value in TRAIN_RESULT_DEVICE_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {TRAIN_RESULT_DEVICE_VALUES!r}")

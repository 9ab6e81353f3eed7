from typing import Literal

ClusterResultDevice = Literal["cpu", "gpu"]

CLUSTER_RESULT_DEVICE_VALUES: set[ClusterResultDevice] = {"cpu", "gpu"}


def check_cluster_result_device(value: str) -> ClusterResultDevice:
    if value in CLUSTER_RESULT_DEVICE_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {CLUSTER_RESULT_DEVICE_VALUES!r}")

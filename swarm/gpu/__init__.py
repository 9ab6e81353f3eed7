"""The GPU back end. Only `offload` may be imported where numba-cuda is not installed."""

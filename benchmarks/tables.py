"""Reading a large CSV beside pandas.

python -m benchmarks.tables

Each reader gets the file's bytes in a fresh process, three times, and its best time counts. Memory
is the rise in the peak resident size after the imports, so it includes those bytes and the table.
It needs Linux.
"""

import io
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

FORMS = {"plain": (",", "."), "decimal commas": (";", ","), "quoted labels": (",", ".")}


def sample(form: str, megabytes: float) -> bytes:
    """Ten columns of measurements and one of labels."""
    import polars as pl

    random, rows = np.random.default_rng(0), int(megabytes * 1e6 / 90)
    frame = pl.DataFrame(random.normal(0, 100, (rows, 10)))
    frame = frame.with_columns(label=random.choice(["sitting", "standing", "walking"], rows))
    separator, decimal = FORMS[form]
    return frame.write_csv(
        separator=separator,
        decimal_comma=decimal == ",",
        float_precision=4,
        quote_style="non_numeric" if form == "quoted labels" else "necessary",
    ).encode()


def peak_bytes() -> int:
    # getrusage would carry over the parent's peak.
    return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])


def measure(reader: str, path: Path, form: str) -> tuple[float, int]:
    import pandas as pd

    from workers.tables.read import ReadOptions, read_table

    read_table(b"x\n1\n", "", ReadOptions(), 100)  # Imports Polars.
    before = peak_bytes()
    content, start = path.read_bytes(), time.perf_counter()
    if reader == "swarmd":
        read_table(content, path.name, ReadOptions(), 2**30)
    else:
        pd.read_csv(io.BytesIO(content), sep=FORMS[form][0], decimal=FORMS[form][1])
    return time.perf_counter() - start, peak_bytes() - before


def reading(megabytes=100):
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool,
    ):
        for form in FORMS:
            path = Path(folder, "table.csv")
            size = path.write_bytes(sample(form, megabytes))
            (ours, memory), (theirs, their_memory) = (
                min(pool.submit(measure, reader, path, form).result() for _ in range(3))
                for reader in ("swarmd", "pandas")
            )
            print(
                f"{size / 1e6:.0f} MB, {form}: {theirs / ours:.2f}x pandas ({ours:.2f} s against"
                f" {theirs:.2f} s); peak {memory / 1e6:.0f} MB against {their_memory / 1e6:.0f} MB"
            )


if __name__ == "__main__":
    reading()

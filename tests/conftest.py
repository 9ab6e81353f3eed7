"""What every test shares: one BLAS thread, repeatable property tests and the real data."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

# BLAS reads these when NumPy is first imported.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")
# Set this to 0 to run tests/gpu on a real card. Only a job that asks for a GPU gets the simulator.
os.environ.setdefault("NUMBA_ENABLE_CUDASIM", "1")

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test that needs a server is slow, whether it says so or not."""
    for item in items:
        if {"served", "postgres"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def real_data():
    """The folder of public data sets, which is kept beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def require():
    """Skips a test for want of a program, except in CI, where that fails it."""

    def check(found, name):
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")

    return check


@pytest.fixture(scope="session")
def postgres(require):
    from harness.servers import Postgres

    require(Postgres.program, "PostgreSQL")
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """A live `swarmd serve` with one worker, shared by the tests that do it no harm."""
    from harness.servers import Swarmd

    with Swarmd(tmp_path_factory.mktemp("served"), "serve", workers=1) as service:
        yield service.ready()

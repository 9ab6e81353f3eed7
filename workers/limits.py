"""How much one request or job may ask for. Operators can change each figure."""

from pydantic import PositiveFloat, PositiveInt

from swarm.errors import InputError
from swarm.schema import Schema


class Limits(Schema):
    body_bytes: PositiveInt = 16 * 2**20
    """The size of a JSON body. A larger one gets status 413."""
    upload_bytes: PositiveInt = 256 * 2**20
    """The size of an upload, unpacked. A larger one gets status 413."""
    formula_characters: PositiveInt = 20_000
    """The length of the formulas of one field together."""
    formula_depth: PositiveInt = 100
    """How deeply a formula is nested."""
    variables: PositiveInt = 10_000
    """How many variables are searched. In clustering that is clusters × features for an optimiser,
    and clusters for `auto` and `kmeans`."""
    population_cells: PositiveInt = 20_000_000
    """An optimiser's population × its variables."""
    particle_cells: PositiveInt = 20_000_000
    """A filter's particles × its states."""
    job_seconds: PositiveFloat = 24 * 3600
    """A job's running time, without its waits. Parts that run side by side count once. A job that
    passes it fails."""
    job_memory_bytes: PositiveInt = 4 * 2**30
    """The resident memory of a job's worker. A job that passes it fails, if that could not be
    foreseen."""
    queued_jobs: PositiveInt = 100_000
    """How many jobs of one owner may wait. One more gets status 429. Several API processes may
    together pass it by a second's intake."""
    streams: PositiveInt = 1_000
    """How many streams one owner has."""
    stream_rows: PositiveInt = 100_000
    """The rows of one post to a stream."""
    stream_seconds: PositiveFloat = 30
    """The time to filter one post. If it is passed, no row is taken."""
    stream_memory_bytes: PositiveInt = 256 * 2**20
    """The particles that a stream starts with. An API process keeps streams in memory up to four
    times this."""

    def check(self, limit: str, amount: float, field: str) -> None:
        """Refuse `field` if its `amount` is past the limit of that name."""
        most = getattr(self, limit)
        if amount > most:
            shown = f"{amount:,.0f}" if amount < 1e18 else "such a number"
            raise InputError(f"{shown} is over the {limit} limit of {most:,.0f}", field)

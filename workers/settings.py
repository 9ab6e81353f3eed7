"""What an operator can set, each from a `SWARMD_*` variable."""

import re
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, SecretStr, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from swarm.errors import InputError
from swarm.threads import cores
from workers.limits import Limits


class Settings(BaseSettings):
    """What an operator can set. The docstrings are the manual's reference."""

    model_config = SettingsConfigDict(
        env_prefix="SWARMD_",
        use_attribute_docstrings=True,
        env_nested_delimiter="_",
        env_nested_max_split=1,
        env_ignore_empty=True,
        hide_input_in_errors=True,
        frozen=True,
    )

    host: str = "127.0.0.1"
    """The address on which the API listens. Any but loopback needs keys."""
    port: int = Field(8000, ge=0, le=65535)
    """The port on which the API listens."""
    require_keys: bool = False
    """Whether to demand keys on loopback too."""
    data_dir: Path = Path("swarmd-data")
    """The folder of the SQLite database. It must be on a local disk."""
    database_url: SecretStr | None = None
    """PostgreSQL in place of SQLite, as `postgresql://user:password@host/database`. The password
    may be in `PGPASSWORD` instead."""
    broker_url: SecretStr | None = None
    """The Redis server of a cluster, as `redis://:password@host:6379/0` or `rediss://...`."""
    broker_password: SecretStr | None = None
    """Redis's password, if it is not in the URL."""
    workers: NonNegativeInt = Field(default_factory=cores)
    """How many worker processes to run, each with one job at a time. By default there is one for
    each core, within a container's quota."""
    threads: PositiveInt | None = None
    """The most threads that one job may use. By default it has the cores that no other job is
    using."""
    device: Literal["auto", "cpu", "gpu"] = "auto"
    """Where heavy jobs run. `auto` takes a GPU where that pays, and `gpu` wherever it can. A GPU
    needs the extra `swarmd[gpu]`."""
    warm_up: bool = True
    """Whether workers load all their compiled code at the start, and not on first use."""
    lease_seconds: PositiveFloat = 10
    """How long a silent worker keeps its job."""
    checkpoint_seconds: PositiveFloat = 5
    """The pause between a job's checkpoints. It grows to keep them under 2 % of the job's time."""
    slice_seconds: PositiveFloat = 0.5
    """The least time that a job runs before it pauses for another."""
    attempts: PositiveInt = 3
    """How many lost workers fail a job, if it gets no further between them."""
    retention_days: PositiveFloat | None = None
    """Delete jobs this long after they end. By default they are kept. Uploads and studies always
    stay."""
    callback_hosts: str = ""
    """The hosts that a callback may go to, as `HOST` or `HOST:PORT` with commas between."""
    callback_secret: SecretStr | None = None
    """The secret that signs all owners' callbacks. It is needed if any hosts are listed."""
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    """The least serious messages that are logged."""
    log_format: Literal["auto", "json", "text"] = "auto"
    """The form of the log. `auto` is text on a terminal, and otherwise JSON."""
    limits: Limits = Limits()

    @model_validator(mode="after")
    def _check_callbacks(self) -> Self:
        for host in self.listed_hosts:
            if not re.fullmatch(r"([\w.-]+|\[[\da-f:.]+\])(:\d+)?", host):
                message = f"expected HOST or HOST:PORT, with commas between, not {host!r}"
                raise InputError(message, "callback_hosts")
        if self.listed_hosts and not self.callback_secret:
            raise InputError("callbacks are signed, so set it to a random text", "callback_secret")
        return self

    @property
    def listed_hosts(self) -> list[str]:
        return self.callback_hosts.lower().replace(",", " ").split()

    def environment(self) -> dict[str, str]:
        """The variables that give another process these settings."""
        variables = {}
        for name, value in self:
            if isinstance(value, SecretStr):
                value = value.get_secret_value()
            if isinstance(value, Limits):
                value = value.model_dump_json()
            variables[f"SWARMD_{name.upper()}"] = "" if value is None else str(value)
        return variables

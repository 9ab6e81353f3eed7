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
    """Described in docs/operations.md."""

    model_config = SettingsConfigDict(
        env_prefix="SWARMD_",
        env_nested_delimiter="_",
        env_nested_max_split=1,
        env_ignore_empty=True,
        hide_input_in_errors=True,
        frozen=True,
    )

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    require_keys: bool = False
    data_dir: Path = Path("swarmd-data")
    database_url: SecretStr | None = None
    broker_url: SecretStr | None = None
    broker_password: SecretStr | None = None
    workers: NonNegativeInt = Field(default_factory=cores)
    threads: PositiveInt | None = None
    warm_up: bool = True
    lease_seconds: PositiveFloat = 10
    checkpoint_seconds: PositiveFloat = 5
    slice_seconds: PositiveFloat = 0.5
    attempts: PositiveInt = 3
    retention_days: PositiveFloat | None = None
    callback_hosts: str = ""
    callback_secret: SecretStr | None = None
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    log_format: Literal["auto", "json", "text"] = "auto"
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

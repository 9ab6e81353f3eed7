"""What a `forecast` job is to predict, and from which rows."""

from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from swarm.errors import InputError, within
from swarm.schema import Schema
from swarm.series.cc_method import Curves
from workers.tables.table import folded

MOST_STEPS = 10_000
_LEAST_BLOCKS = 8


class Detect(Schema):
    """A detector with a constant false-alarm rate."""

    block: int | None = Field(None, ge=16, le=65_536)
    """The rows that each decision rests on: 512, or fewer of a short series."""
    false_alarm: float = Field(0.05, ge=1e-9, le=0.5)
    """The share of blocks with clutter alone that may be detected."""

    def completed(self, train: int, test: int) -> Self:
        if not test:
            raise InputError("this needs test rows: give test_series, test_dataset or split.test")
        block = self.block or 2 ** int(np.log2(np.clip(min(train // 20, test // 2), 16, 512)))
        if test < block or train < _LEAST_BLOCKS * block:
            raise InputError(
                f"blocks of {block:,} need {_LEAST_BLOCKS * block:,} training rows and {block:,} "
                f"test rows, and there are {train:,} and {test:,}",
                "block",
            )
        return self.model_copy(update={"block": block})


class Series(Schema):
    """The columns to predict from their own past. Without `time`, the oldest row is first."""

    series: list[str] = Field(min_length=1, max_length=64)
    """The columns; for a radar, I and then Q."""
    test_series: list[str] | None = None
    """Test on these columns in their place, such as another range cell's."""
    horizon: int | None = Field(None, ge=1, le=MOST_STEPS)
    """How many rows to forecast: 1, or as many as `inputs` reach. Scores are for this far ahead."""
    time: str | None = None
    """A column of dates or numbers. By default, the dataset's column of dates or years."""
    season: list[Annotated[float, Field(ge=2)]] | None = Field(None, max_length=3)
    """The rows after which the series repeats, such as 12 or [24, 168]; by default found."""
    inputs: list[str] = Field(default_factory=list, max_length=32)
    """Columns that are known ahead. Their future goes in last rows that leave `series` empty."""
    joint: bool = True
    """Predict each series from all of them; if not, each from itself."""
    iq: bool | None = None
    """Whether the series are one complex signal; by default, if there are two."""
    remove_ground_clutter: bool = False
    """First take out what lies at zero Doppler, by SVD."""
    ground_window: int | None = Field(None, ge=4, le=1024)
    """The rows from which the ground is estimated: 128, or less of a short series."""
    sample_rate: float | None = Field(None, ge=1e-15, le=1e15)
    """Rows per second, so that frequencies are in Hz; by default from `time`, or 1."""
    target_band: list[float] | None = Field(None, min_length=2, max_length=2)
    """The lowest and highest frequency of a target whose gain over the clutter is wanted."""
    detect: Detect | None = None
    """Look for a radar target in the test rows. The training rows must hold clutter alone."""

    @field_validator("series", "test_series", "inputs", "season", mode="before")
    @classmethod
    def _accept_one(cls, given: Any) -> Any:
        return [given] if isinstance(given, str | int | float) else given

    @model_validator(mode="after")
    def _check(self) -> Self:
        answers = [*self.series, *(f"{name}_residual" for name in self.series)]
        if twice := [name for name in answers if answers.count(name) > 1]:
            raise InputError(f"the answers would have two columns {twice[0]!r}", "series")
        if self.test_series is not None and len(self.test_series) != len(self.series):
            raise InputError(f"name {len(self.series)} columns, as series does", "test_series")
        if both := {*map(folded, self.inputs)} & {*map(folded, self.series)}:
            raise InputError(
                f"{both.pop()!r} is to be predicted, so it is not known ahead", "inputs"
            )
        if self.iq and len(self.series) != 2:
            raise InputError(f"I and Q are two series, not {len(self.series)}", "iq")
        if self.ground_window and not self.remove_ground_clutter:
            raise InputError("this goes with remove_ground_clutter: true", "ground_window")
        return self

    @property
    def radar(self) -> bool:
        """Whether the job is to suppress clutter, for which a trend or a season is of no use."""
        return bool(self.remove_ground_clutter or self.detect or self.target_band)

    def completed(self, seconds: float, train: int, test: int) -> Self:
        """Given the time from one row to the next, and the numbers of training and test rows."""
        rate = self.sample_rate or 1 / seconds
        iq = len(self.series) == 2 if self.iq is None else self.iq
        for name in ("target_band", "detect"):
            if getattr(self, name) and len(self.series) > 1 and not iq:
                raise InputError("this needs one series, or I and Q", name)
        if self.target_band:
            least = -rate / 2 if iq else 0
            if not least <= self.target_band[0] <= self.target_band[1] <= rate / 2:
                message = f"give a lower and a higher frequency from {least:g} to {rate / 2:g}"
                raise InputError(message, "target_band")
        window, detect = self.ground_window, self.detect
        if self.remove_ground_clutter and not window:
            window = min(max(min(train, test or train) // 4, 4), 128)
        if self.target_band and not detect and min(train // 20, test // 2) >= 64:
            detect = Detect()
        with within("detect"):
            detect = detect and detect.completed(train, test)
        filled = {"sample_rate": rate, "iq": iq, "ground_window": window, "detect": detect}
        return self.model_copy(update=filled)


class Embedding(Schema):
    """The network sees the last `dimension` × `delay` rows, as in Haykin's predictor. The C-C
    method looks at up to 3,000 training rows without a gap. It takes τ at the first local minimum
    of ΔS̄, and m as round(τ_w/τ) + 1, where S_cor is least at τ_w."""

    dimension: int | None = Field(None, ge=1, le=2000)
    """The dimension m: how many delayed copies of the series describe its state. By default it
    comes from the C-C method."""
    delay: int | None = Field(None, ge=1, le=2000)
    """The delay τ between those copies, in rows. By default it comes from the C-C method."""
    max_lag: int = Field(20, ge=3, le=300)
    """The C-C method tries the lags up to this."""

    @property
    def lags(self) -> int | None:
        return self.dimension * self.delay if self.dimension and self.delay else None

    def completed(self, curves: Curves) -> Self:
        """A series too short for the C-C method gets the least embedding that sees a slope."""
        usable = len(curves.s_cor) > 0
        delay = self.delay or (curves.delay if usable else 1)
        dimension = self.dimension or (curves.dimension(delay) if usable else 2)
        return self.model_copy(update={"dimension": dimension, "delay": delay})


class TimeSplit(Schema):
    """Which rows are kept out of training, to test on."""

    test: float | None = Field(None, ge=0, lt=1)
    """The share of rows, at the end: 0.25, or 0 with `test_dataset` or `test_series`."""

"""The part of a spec that says what to learn from and how, for `train` and `forecast` alike."""

from collections.abc import Mapping
from typing import Literal, Self

from pydantic import Field

from swarm.arrays import Floats, Ints
from swarm.errors import InputError, within
from swarm.networks import cost
from swarm.networks.committee import Committee
from swarm.networks.cost import DataShape
from swarm.networks.fitted import Fitted
from swarm.networks.heads import HEADS
from swarm.networks.learners import learners
from swarm.networks.model import Model
from swarm.networks.samples import Samples
from swarm.networks.scaling import Scaling
from swarm.networks.single import SEARCH_ROWS, TRAINERS, SingleNetwork
from swarm.networks.steps import Steps
from swarm.networks.trainer import TrainerOptions
from swarm.networks.training import Training
from swarm.networks.tree_learners import TREES
from swarm.numerics.random import Random
from swarm.optimizers import OPTIMIZERS
from swarm.schema import Schema
from swarm.search.loop import Search, Stop
from swarm.search.objective import Objective
from swarm.simulations import SIMULATIONS
from workers.kinds.base import Method, Sources
from workers.kinds.shared.network_settings import NetworkSettings, TrainerSettings
from workers.kinds.shared.searching import SearchSpec
from workers.limits import Limits
from workers.tables.table import Dataset, Table

SCORED_IN_HASTE = 10_000
"""How many rows a job still scores once it has been stopped."""


class NoSearch:
    class Params(Schema):
        """There are none."""

    source = "The baseline of the network papers"
    advice = "Starts the trainer from weights drawn uniformly within network.bound."


class Simulation(Schema):
    """Made-up data, in place of a dataset."""

    name: Literal["weighing", "transients", "sea-echo"]
    """Vehicles on a platform scale, light echoes of three shapes, or a radar's sea echo."""
    rows: int = Field(1000, ge=10, le=100_000)
    """How many rows to make."""
    seed: int = Field(0, ge=0, lt=2**63)
    """The data's own seed, so that runs with different seeds share their data."""


class LearningSpec(SearchSpec):
    dataset: Dataset | None = None
    """The rows to learn from."""
    simulate: Simulation | None = None
    """Made-up rows to learn from instead."""
    test_dataset: Dataset | None = None
    """Separate rows to test on."""
    network: NetworkSettings = Field(default_factory=NetworkSettings)
    """The shape of one network, in place of the automatic choice."""
    trainer: TrainerSettings = Field(default_factory=TrainerSettings)
    """What finishes the training."""

    @classmethod
    def methods(cls) -> Mapping[str, Method]:
        return {**OPTIMIZERS, "none": NoSearch()}

    @property
    def searches(self) -> bool:
        """Whether an optimiser runs. `auto` needs to be asked, by a budget or by no trainer."""
        if self.algorithm != "auto":
            return self.algorithm != "none"
        asked = self.stop != Stop(seconds=self.stop.seconds) or bool(self.params)
        return asked or self.trainer.method == "none"

    @property
    def automatic(self) -> bool:
        """Whether the networks are left for the job to choose."""
        return (
            not self.searches
            and self.network == NetworkSettings(type=self.network.type)
            and self.trainer == TrainerSettings(effort=self.trainer.effort)
        )

    @property
    def scaling(self) -> Scaling:
        return self.network.scaling or "standard"

    def tables(self, sources: Sources) -> tuple[Table, Table | None]:
        """The dataset, and the test dataset if there is one."""
        if (self.dataset is None) == (self.simulate is None):
            raise InputError("give either a dataset or simulate", "dataset")
        with within("test_dataset"):
            test = sources.table(self.test_dataset) if self.test_dataset else None
        if made := self.simulate:
            return SIMULATIONS[made.name](made.rows, Random(made.seed, 4)), test
        with within("dataset"):
            return sources.table(self.dataset or Dataset()), test

    def with_learning_defaults(self, shape: DataShape, classes: bool, limits: Limits) -> Self:
        limits.check("job_memory_bytes", 24 * shape.rows * shape.inputs, "dataset")
        limits.check("job_seconds", self.stop.seconds or 0, "stop.seconds")
        if self.algorithm == "none":
            with within("params"):
                NoSearch.Params.parse(self.params)
        if self.automatic:
            return self
        settings = self.network.sized(shape)
        network = settings.build(shape)
        trainer = self.trainer.completed(network, shape)
        settings = settings.completed(trainer.method, classes)
        copies = 4 * network.size if trainer.method.endswith("lm") else 40
        limits.check("job_memory_bytes", 8 * copies * network.size, "network.hidden")
        spec = self.model_copy(update={"network": settings, "trainer": trainer})
        if not self.searches:
            return spec
        limits.check("variables", network.size, "network.hidden")
        if not (self.stop.evaluations or self.stop.iterations):
            each = cost.search_evaluation(network, min(shape.rows, SEARCH_ROWS))
            affordable = 0.5 * cost.budget(shape, trainer.effort) / each
            evaluations = int(min(max(affordable, 300), 9000 * trainer.effort))
            stop = self.stop.model_copy(update={"evaluations": evaluations})
            spec = spec.model_copy(update={"stop": stop})
        return spec.with_search_defaults(network.size, limits)

    def learn(
        self,
        samples: Samples,
        groups: Ints | None,
        linear: Model,
        training: Training,
        serial: bool = False,
        rival: Floats | None = None,
    ) -> Steps[Fitted]:
        """Fit one model. The automatic choice answers `linear` if it finds nothing better. See
        `Committee` for `serial` and `rival`."""
        network, trainer = self.network, self.trainer
        if self.automatic:
            committee = Committee(samples, groups, training, self.seed, trainer.effort, serial)
            trees = TREES if network.type == "auto" and not serial else []
            return committee.fit([*learners(network.type, serial), *trees], linear, rival)

        def search(objective: Objective) -> Search:
            if not self.stop.seconds or trainer.method == "none":
                return self.new_search(objective)
            # The trainer keeps half of the time that is left.
            seconds = max(self.stop.seconds - training.seconds, 1e-3) / 2
            stop = self.stop.model_copy(update={"seconds": seconds})
            return self.model_copy(update={"stop": stop}).new_search(objective)

        single = SingleNetwork(
            network=network.build(DataShape.of(samples)),
            head=HEADS[str(network.output)],
            bound=network.bound or 1.0,
            search=search if self.searches else None,
            uniform_start=self.algorithm == "none",
            trainer=TRAINERS.get(trainer.method),
            options=TrainerOptions(
                trainer.epochs or 0,
                trainer.learning_rate or 0.0,
                trainer.weight_decay or 0.0,
                trainer.goal or 0.0,
            ),
            validation=trainer.validation or 0.0,
        )
        return single.fit(samples, groups, training, self.seed)

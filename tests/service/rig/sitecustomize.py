"""Python runs this at start-up, in every process that has this folder on its path."""

from workers.startup import loading

with loading():
    from tests.probe import Probe
    from workers.kinds import KINDS

KINDS["probe"] = Probe

"""The alignment policies by name, and those that need the radar."""

from collections.abc import Callable
from typing import TypeAlias

from beamscout.align.station import Station
from beamscout.bandits.policy import Action, Policy, Request
from beamscout.bandits.ucb import Ucb
from beamscout.bandits.uniform import Uniform
from beamscout.errors import InputError
from beamscout.radar import Sweep


class UcbIsac(Ucb):
    """The paper's Algorithm 2: sweep once, then run UCB1 on the beams in which something moved.

    As published, it never looks again, and it stays idle if the radar saw no mover.
    """

    _swept = False

    def choose(self, slot: int) -> Action:
        return self._next if self._swept else Request.SWEEP

    def sensed(self, sweep: Sweep) -> None:
        self._swept = True
        self.restart(sweep.candidate_beams)


#: Makes one user's policy. None stands for the oracle, which alone reads the truth.
PolicyMaker: TypeAlias = Callable[[Station], Policy] | None

POLICIES: dict[str, PolicyMaker] = {
    "oracle": None,
    "random": Uniform,
    "ucb": Ucb,
    "ucb-isac": UcbIsac,
}
DEFAULT = "ucb-isac"


def find_policy(name: str) -> PolicyMaker:
    """Return the policy called ``name``."""
    if name not in POLICIES:
        raise InputError(f"policy: there is no {name!r}; choose from {', '.join(POLICIES)}")
    return POLICIES[name]

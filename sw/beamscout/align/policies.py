"""The alignment policies by name, and those that need the radar."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from beamscout.arraytypes import Floats
from beamscout.bandits.policy import Action, Player, Policy, Request
from beamscout.bandits.ucb import Ucb
from beamscout.bandits.uniform import Uniform
from beamscout.radar import Sweep


@dataclass(frozen=True)
class Station(Player):
    """What the base station knows of itself. Arms are beams, and values are linear SNRs.

    Attributes:
        beam_angles_deg: (arms,) the codebook.
        elements: the array's size.
        slot_s: the length of a slot.
        probe_s: the time that a ``Probe`` takes.
    """

    beam_angles_deg: Floats
    elements: int
    slot_s: float
    probe_s: float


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

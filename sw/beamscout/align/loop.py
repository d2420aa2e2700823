"""The slot loop. It runs on any ``Radio``, and sees nothing of the truth."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle

import numpy as np

from beamscout.align.meter import ANSWER, MeteredBandit
from beamscout.align.radio import Radio, process
from beamscout.align.restarts import with_restarts
from beamscout.align.station import Maker, Station
from beamscout.align.timing import decision_time_s, sweep_time_s
from beamscout.arraytypes import Floats, Ints
from beamscout.backends.base import Backend
from beamscout.bandits.policy import Action, Probe, Request
from beamscout.errors import InputError
from beamscout.radar import Sweep
from beamscout.scene.scenario import Scenario

NO_BEAM = -1


@dataclass(frozen=True)
class History:
    """What a policy did.

    Attributes:
        beam: (slots,) the beam that carried data, or ``NO_BEAM``.
        share: (slots,) of the slot that was left for data.
        sweep_s: when each of its sweeps began.
        used_kernel: whether it ran on the ``ucb`` kernel.
    """

    beam: Ints
    share: Floats
    sweep_s: tuple[float, ...] = ()
    used_kernel: bool = False


class Loop:
    """One policy for each user, on one radio. The users take the slots in turn.

    Sweeps and probes come at the start of a slot, and may run on into later ones.

    Args:
        scenario: the base station's settings, and the number of slots. Its scene is not read.
        rngs: each user's random stream.
    """

    def __init__(
        self,
        radio: Radio,
        maker: Maker,
        backend: Backend,
        scenario: Scenario,
        rngs: Sequence[np.random.Generator],
    ) -> None:
        self._radio, self._backend, self._scenario = radio, backend, scenario
        self._chosen: list[int] = []
        self._accesses = np.zeros(scenario.slots)
        self._spent_s = np.zeros(scenario.slots)
        self._sweep_s: list[float] = []
        self._owed_s = 0.0
        self._decision_s = decision_time_s(scenario)
        if getattr(getattr(maker, "func", maker), "restartable", True):
            maker = with_restarts(maker, scenario.restart)
        kernels = backend.bandits(len(rngs), scenario.codebook.beams)
        self._policies = [
            maker(Station.of(scenario, MeteredBandit(kernel, self._charge), rng))
            for kernel, rng in zip(kernels, rngs, strict=True)
        ]

    def play(self) -> History:
        """Run all the slots."""
        scenario, radio = self._scenario, self._radio
        beams, steered = scenario.codebook.beams, NO_BEAM
        steer, send, read_snr, record = radio.steer, radio.send, radio.read_snr, self._chosen.append
        turns = cycle([(policy.choose, policy.observe) for policy in self._policies])
        for slot, (choose, observe) in zip(range(scenario.slots), turns, strict=False):
            beam = None if self._owed_s else choose(slot)
            if type(beam) is not int or not 0 <= beam < beams:
                beam, steered = self._settle(slot, beam), NO_BEAM
                if beam == NO_BEAM:
                    record(beam)
                    continue
            if beam != steered:
                steer(steered := beam)
            send(slot)
            observe(beam, read_snr())
            record(beam)
        used = np.fromiter(self._chosen, int, scenario.slots)
        answers = self._accesses / ANSWER + self._policies[0].uses_kernel
        share = 1 - (self._spent_s + answers * self._decision_s) / scenario.timing.slot_s
        sent = (share > 0) & (used != NO_BEAM)
        used[~sent], share[~sent] = NO_BEAM, 0.0
        return History(used, share, tuple(self._sweep_s), bool(answers.any()))

    def _charge(self, accesses: int) -> None:
        self._accesses[len(self._chosen)] += accesses

    def _settle(self, slot: int, action: Action | None) -> int:
        """Serve requests until the policy names a beam for data, or the slot is gone."""
        scenario, policy = self._scenario, self._policies[slot % len(self._policies)]
        slot_s, probe_s = scenario.timing.slot_s, scenario.link.probe_s
        spent_s, beam = self._owed_s, NO_BEAM
        while spent_s < slot_s:
            if action is None and spent_s:
                action = policy.choose(slot)
            if action is Request.IDLE:
                break
            if action is Request.SWEEP:
                spent_s += self._sweep(slot * slot_s + spent_s)
            elif isinstance(action, Probe) and probe_s < slot_s:
                probed = self._checked(action.arm)
                self._radio.steer(probed)
                self._radio.send(slot, probe=True)
                policy.observe(probed, self._radio.read_snr())
                spent_s += probe_s
            else:
                beam = self._checked(action.arm if isinstance(action, Probe) else action)
                break
            action = None
        self._spent_s[slot], self._owed_s = min(spent_s, slot_s), max(spent_s - slot_s, 0.0)
        return beam

    def _sweep(self, time_s: float) -> float:
        """Sweep, tell every user's policy, and return the time that it took."""
        sweep = self._radio.sweep(time_s)
        if not isinstance(sweep, Sweep):
            sweep = process(sweep, self._backend, self._scenario.radar)
        self._sweep_s.append(time_s)
        for listener in self._policies:
            listener.sensed(sweep)
        return sweep_time_s(self._scenario, sweep)

    def _checked(self, beam: object) -> int:
        beams = self._scenario.codebook.beams
        if not (isinstance(beam, int | np.integer) and 0 <= beam < beams):
            name = type(self._policies[0]).__name__
            raise InputError(f"policy {name} chose {beam!r}; choose a beam from 0 to {beams - 1}")
        return int(beam)

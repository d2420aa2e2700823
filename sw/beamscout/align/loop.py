"""The slot loop."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle

import numpy as np

from beamscout.align.timing import decision_time_s, sweep_time_s
from beamscout.align.trial import Stream, Trial
from beamscout.arraytypes import Floats, Ints
from beamscout.backends.base import Backend
from beamscout.bandits.policy import Action, Policy, Probe, Request
from beamscout.errors import InputError
from beamscout.phy.link import FEEDBACK_FLOOR

NO_BEAM = -1


@dataclass(frozen=True)
class History:
    """What a policy did.

    Attributes:
        beam: (slots,) the beam that carried data, or ``NO_BEAM``.
        share: (slots,) of the slot that was left for data.
    """

    beam: Ints
    share: Floats


def play(trial: Trial, policies: Sequence[Policy], backend: Backend) -> History:
    """Run one policy for each user through the trial. The users take the slots in turn."""
    slots, beams = trial.snr.shape
    overheads = _Overheads(trial, policies, backend)
    chosen = [NO_BEAM] * slots
    # Plain lists, a memoryview and bound methods keep NumPy's scalar cost out of the loop.
    snr, errors = trial.snr.reshape(-1).data, trial.feedback_error.tolist()
    turns = cycle([(policy.choose, policy.observe) for policy in policies])
    for slot, (choose, observe) in zip(range(slots), turns, strict=False):
        beam = None if overheads.owed_s else choose(slot)
        if type(beam) is not int or not 0 <= beam < beams:
            beam = overheads.settle(slot, beam)
            if beam == NO_BEAM:
                continue
        chosen[slot] = beam
        value = snr[slot * beams + beam]
        observe(beam, value * errors[slot] if value >= FEEDBACK_FLOOR else 0.0)
    used = np.array(chosen)
    share = 1 - (overheads.spent_s + overheads.decision_s) / trial.scenario.timing.slot_s
    return History(np.where(share > 0, used, NO_BEAM), np.maximum(share, 0) * (used != NO_BEAM))


class _Overheads:
    """Sweeps and probes. They come at the start of a slot, and may run on into later ones.

    Attributes:
        spent_s: (slots,) on them.
        owed_s: what the last one still needs of the slots to come.
    """

    def __init__(self, trial: Trial, policies: Sequence[Policy], backend: Backend) -> None:
        self._trial, self._policies, self._backend = trial, policies, backend
        self._probe_errors = self._draw_probe_errors()
        self.decision_s = decision_time_s(trial.scenario) if policies[0].uses_kernel else 0.0
        self.spent_s = np.zeros(trial.scenario.slots)
        self.owed_s = 0.0

    def settle(self, slot: int, action: Action | None) -> int:
        """Serve requests until the policy names a beam for data, or the slot is gone."""
        scenario, policy = self._trial.scenario, self._policies[slot % len(self._policies)]
        slot_s, probe_s = scenario.timing.slot_s, scenario.link.probe_s
        spent_s, beam = self.owed_s, NO_BEAM
        while spent_s < slot_s:
            if action is None and spent_s:
                action = policy.choose(slot)
            if action is Request.IDLE:
                break
            if action is Request.SWEEP:
                sweep = self._trial.sweep(slot * slot_s + spent_s, self._backend)
                spent_s += sweep_time_s(scenario, sweep)
                for listener in self._policies:
                    listener.sensed(sweep)
            elif isinstance(action, Probe) and probe_s < slot_s:
                probed = self._checked(action.arm)
                value = float(self._trial.snr[slot, probed])
                spent_s += probe_s
                error = next(self._probe_errors)
                policy.observe(probed, value * error if value >= FEEDBACK_FLOOR else 0.0)
            else:
                beam = self._checked(action.arm if isinstance(action, Probe) else action)
                break
            action = None
        self.spent_s[slot], self.owed_s = min(spent_s, slot_s), max(spent_s - slot_s, 0.0)
        return beam

    def _checked(self, beam: object) -> int:
        beams = self._trial.snr.shape[1]
        if not (isinstance(beam, int | np.integer) and 0 <= beam < beams):
            name = type(self._policies[0]).__name__
            raise InputError(f"policy {name} chose {beam!r}; choose a beam from 0 to {beams - 1}")
        return int(beam)

    def _draw_probe_errors(self) -> Iterator[float]:
        rng = self._trial.rng(Stream.PROBES)
        while True:
            yield from self._trial.feedback_errors(rng, 256).tolist()

"""Run policies on measured beam powers."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from beamscout.align.loop import NO_BEAM, Loop
from beamscout.align.policies import Policies, find_policies
from beamscout.align.radio import Radio
from beamscout.align.station import Maker, Station
from beamscout.arraytypes import Floats, Ints
from beamscout.backends import get_backend
from beamscout.backends.base import Backend
from beamscout.bandits.policy import Policy
from beamscout.errors import InputError
from beamscout.kernels.spec import UCB_ARMS
from beamscout.radar import Sweep
from beamscout.runs import Progress, silent
from beamscout.scene.scenario import MAX_SLOT_BEAMS, Codebook, Link, Scenario, Timing

#: What ``replay`` runs unless told otherwise.
SHOWN = ("scout", "sweep", "thompson", "ucb")

MAX_SLOTS = 10_000_000

#: A trace has no clock and no angles. Policies are told that rows are this far apart, and that the
#: beams span this much on each side.
ROW_S, SPAN_DEG = 0.1, 45.0


@dataclass(frozen=True)
class Replay:
    """The results of ``replay``.

    Attributes:
        loss_db: for each policy and trace, the best beam's power less the chosen beam's, as a mean
            over the slots. An idle slot counts as the worst beam.
        first: (slots,) each policy's beams on the first trace.
    """

    loss_db: dict[str, dict[str, float]]
    first: dict[str, Ints]

    def summary(self) -> dict[str, Any]:
        """Return each policy's loss: as a mean over the traces, and on each."""
        return {
            "policies": {
                name: {"mean_loss_db": float(np.mean(list(losses.values()))), "loss_db": losses}
                for name, losses in self.loss_db.items()
            }
        }


class TraceRadio(Radio):
    """Feeds back a table's powers, each row for ``hold`` slots, with (slots,) ``errors_db``."""

    def __init__(self, power_db: Floats, hold: int, errors_db: Floats) -> None:
        self._rows = (10 ** ((power_db - power_db.max()) / 10)).tolist()
        self._errors, self._hold = (10 ** (errors_db / 10)).data, hold
        self._beam = self._slot = 0

    def steer(self, beam: int) -> None:
        self._beam = beam

    def sweep(self, time_s: float) -> Sweep:
        raise InputError("policy: a trace has no radar to sweep; choose a policy that needs none")

    def send(self, slot: int, probe: bool = False) -> None:
        self._slot = slot

    def read_snr(self) -> float:
        return self._rows[self._slot // self._hold][self._beam] * self._errors[self._slot]


def replay(
    traces: Mapping[str, Floats],
    policies: Policies | None = None,
    hold: int = 25,
    noise_db: float = 0.5,
    seed: int = 0,
    backend: Backend | str = "fixed",
    progress: Progress = silent,
) -> Replay:
    """Run each policy afresh on each trace. All meet the same noise.

    Args:
        traces: by name, each (instants, beams) in dB, with the beams in order of angle.
        hold: slots for each instant.
        noise_db: the deviation of the Gaussian noise on each value.
    """
    makers = find_policies(policies or SHOWN)
    tables = {name: _checked(name, table, hold) for name, table in traces.items()}
    if not tables:
        raise InputError("traces: there are none; give at least one")
    if not 0 <= noise_db <= 20:
        raise InputError(f"noise_db: {noise_db} is out of range; give 0 to 20")
    kernels = get_backend(backend)
    result = Replay({name: {} for name in makers}, {})
    for index, (trace, table) in enumerate(tables.items()):
        rows, slot_s = np.repeat(np.arange(len(table)), hold), ROW_S / hold
        scenario = Scenario(
            slots=len(rows),
            codebook=Codebook(table.shape[1], SPAN_DEG),
            link=Link(probe_s=slot_s),
            timing=Timing(slot_s, clock_hz=np.inf, host_slot_s=0.0),
        )
        errors_db = np.random.default_rng([seed, index, 0]).normal(0, noise_db, len(rows))
        radio = TraceRadio(table, hold, errors_db)
        for name, maker in makers.items():
            if maker is None:
                beam = table.argmax(axis=1)[rows]
            else:
                rng = np.random.default_rng([seed, index, 1])
                beam = (
                    Loop(radio, partial(_unsurveyed, maker), kernels, scenario, [rng]).play().beam
                )
            got_db = np.where(beam == NO_BEAM, table.min(axis=1)[rows], table[rows, beam])
            result.loss_db[name][trace] = float(np.mean(table.max(axis=1)[rows] - got_db))
            result.first.setdefault(name, beam)
        progress(index + 1, len(tables))
    return result


def _unsurveyed(maker: Maker, station: Station) -> Policy:
    return maker(replace(station, elements=None, has_radar=False))


def _checked(name: str, trace: Floats, hold: int) -> Floats:
    table = np.asarray(trace, float)
    if table.ndim != 2 or not len(table) or not 2 <= table.shape[1] <= UCB_ARMS:
        raise InputError(
            f"{name}: shape is {table.shape}; give a row for each instant, and a column for each "
            f"of 2 to {UCB_ARMS} beams"
        )
    wrong = np.argwhere(~(np.abs(table) <= 500))
    if len(wrong):
        row, beam = wrong[0]
        raise InputError(
            f"{name}: instant {row}, beam {beam} is {table[row, beam]:g}; "
            "give a power in dB, within 500 of 0"
        )
    most = min(MAX_SLOTS, MAX_SLOT_BEAMS // table.shape[1]) // len(table)
    if not 1 <= hold <= most:
        raise InputError(f"{name}: hold is {hold}; give 1 to {most} for a trace of this size")
    return table

"""Score a history against the truth. Each figure is a user's, averaged over the users."""

from dataclasses import dataclass

import numpy as np

from beamscout.align.loop import NO_BEAM, History
from beamscout.align.trial import Trial
from beamscout.arraytypes import Floats
from beamscout.phy.link import PACKET_BITS, bit_error_rate, spectral_efficiency

#: A beam more than 3 dB under the best is misaligned.
ALIGNED = 10**-0.3


@dataclass(frozen=True)
class Metrics:
    """One trial's figures, or their means.

    Attributes:
        throughput_mbps: the paper's ``(1 - BER) D / T``. Time without data counts as a dead link,
            whose BER is a half.
        oracle_fraction: the sum of ``share log2(1 + SNR)``, over the oracle's.
        misaligned_slots: those without data, or on a beam more than 3 dB under the best.
        regret: equation 11, with each slot's SNRs as shares of its best.
    """

    throughput_mbps: float
    oracle_fraction: float
    misaligned_slots: float
    regret: float


def score(trial: Trial, history: History) -> tuple[Metrics, Floats]:
    """Return the metrics, and the regret up to each slot."""
    scenario, best = trial.scenario, trial.best_snr
    snr, users = received_snr(trial, history), len(scenario.user)

    def by_user(values: Floats) -> Floats:
        return np.array([values[user::users].mean() for user in range(users)])

    correct = 1 - slot_errors(trial, history)
    carried = by_user(history.share * spectral_efficiency(snr))
    regret = np.cumsum(1 - snr / best) / users
    metrics = Metrics(
        throughput_mbps=float(by_user(correct).mean() * PACKET_BITS / scenario.timing.slot_s / 1e6),
        oracle_fraction=float(np.mean(carried / by_user(spectral_efficiency(best)))),
        misaligned_slots=int(np.count_nonzero(snr < ALIGNED * best)) / users,
        regret=float(regret[-1]),
    )
    return metrics, regret


def slot_errors(trial: Trial, history: History) -> Floats:
    """Return each slot's BER. The part of a slot that carries no data counts as a half.

    On the ``sector`` link an aligned beam makes no error, and any other is dead.
    """
    snr = received_snr(trial, history)
    if trial.scenario.link.model == "sector":
        errors = 0.5 * (snr < ALIGNED * trial.best_snr)
    else:
        errors = bit_error_rate(snr)
    return 0.5 - history.share * (0.5 - errors)


def received_snr(trial: Trial, history: History) -> Floats:
    """Return (slots,) the true SNR on the beam that carried data, or 0."""
    chosen = trial.snr[np.arange(len(history.beam)), history.beam]
    return np.where(history.beam == NO_BEAM, 0.0, chosen).astype(float)

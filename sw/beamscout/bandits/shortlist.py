"""Let the ``ucb`` kernel choose among a few arms for which the host has a forecast."""

import math
from collections.abc import Mapping

import numpy as np

from beamscout.backends.base import Bandit

#: Rewards are decibels: 0 dB is a reward of 2, and the kernel's range spans 32 dB.
_ZERO, _PER_DB, _TOP = 2.0, 1 / 8, 3.99

#: So late a slot that ``ln t`` stands still, and the bonus depends on the count alone.
_LATE = 1 << 30

#: The most plays that a forecast counts for.
_MAX_COUNT = 64

#: An arm's entry is rewritten once its index is this far off. The bus is dear.
_STALE_DB = 0.7


class Shortlist:
    """The kernel's index, ``mean + scale sqrt(ln t / n)``, as ``mean + optimism x deviation``.

    A forecast of deviation ``d`` is loaded as ``n = (noise / d)^2`` plays, so that the kernel's own
    update of the mean and the count is the Gaussian posterior's. A forecast that is worth less than
    one play carries the rest of its bonus in its mean.
    """

    def __init__(self, kernel: Bandit, arms: int, optimism: float, noise_db: float) -> None:
        self._kernel, self._optimism, self._noise_db = kernel, optimism, noise_db
        self._bonus = optimism * noise_db * _PER_DB
        self._counts, self._totals = [0] * arms, [0.0] * arms
        self._enabled: set[int] = set()
        kernel.reset()
        kernel.set_time(_LATE)
        kernel.set_scale(self._bonus / math.sqrt(math.log(_LATE)))

    def offer(self, forecasts: Mapping[int, tuple[float, float]]) -> None:
        """Choose among these arms, each with the mean and the deviation of its reward in dB."""
        if forecasts.keys() != self._enabled:
            self._enabled = set(forecasts)
            mask = np.zeros(len(self._counts), bool)
            mask[list(forecasts)] = True
            self._kernel.enable(mask)
        if len(forecasts) == 1:
            return
        for arm, (mean_db, deviation_db) in forecasts.items():
            index = _ZERO + _PER_DB * (mean_db + self._optimism * deviation_db)
            if abs(index - self._index(arm)) > _STALE_DB * _PER_DB:
                count = min(
                    max(round((self._noise_db / (deviation_db + 1e-9)) ** 2), 1), _MAX_COUNT
                )
                mean = min(max(index - self._bonus / math.sqrt(count), 0.0), _TOP)
                self._counts[arm], self._totals[arm] = count, count * mean
                self._kernel.load(arm, count, count * mean)

    def step(self, arm: int, reward_db: float) -> int:
        """Credit ``arm`` with a play, and return the kernel's choice."""
        reward = min(max(_ZERO + _PER_DB * reward_db, 0.0), _TOP)
        self._counts[arm] += 1
        self._totals[arm] += reward
        return self._kernel.step(arm, reward)

    def _index(self, arm: int) -> float:
        """Return the kernel's index, from the host's own books, which spares reading it."""
        count = self._counts[arm]
        return self._totals[arm] / count + self._bonus / math.sqrt(count) if count else math.inf

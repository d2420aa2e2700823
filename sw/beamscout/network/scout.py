"""``scout``: pool what the nodes see, and assign channels for the least position error."""

import numpy as np

from beamscout.arraytypes import Bools, Floats, Ints
from beamscout.network import radar
from beamscout.network.agents import Round, Site
from beamscout.network.matching import least_error, move, move_variances
from beamscout.network.messages import Plan
from beamscout.phy.units import from_db

#: Standard deviations added to each estimate, so that a doubtful edge gets tried.
OPTIMISM = 1.5

#: No channel goes unvisited for much longer than this, or its clearing would pass unnoticed.
REVISIT_CPIS = 16

#: Page's CUSUM on a channel's residuals, in standard deviations: its allowance and its threshold.
ALLOWANCE, ALARM = 1.0, 5.0

#: Prior spreads: of the channels about their mean, and of the nodes about a channel's.
CHANNEL_SD_DB, LOCAL_SD_DB = 20.0, 2.0

#: Errors in the track's ranges blur the metric even if the SINR is exact.
_LEAST_NOISE_DB = 0.2


class Belief:
    """Each edge's channel metric, as its channel's level plus a local term.

    The local terms' variance is estimated too. Where nodes agree, one sample of a channel
    informs them all; where they differ, each relies on its own.

    Attributes:
        mean_db, variance: (trials, nodes, channels) of the posterior.
    """

    def __init__(self, shape: tuple[int, int, int], noise_db: float) -> None:
        self._noise = max(noise_db, _LEAST_NOISE_DB) ** 2
        self._count, self._total = np.zeros(shape), np.zeros(shape)
        self._cusum = np.zeros((2, shape[0], shape[2]))
        self._infer()

    def observe(self, edges: tuple[Ints, Ints, Ints], metric_db: Floats) -> None:
        """Learn from one CPI's reports, first forgetting any channel that they show has changed."""
        trial, _, channel = edges
        residual = (metric_db - self.mean_db[edges]) / np.sqrt(self.variance[edges] + self._noise)
        steps = np.array([residual, -residual]) - ALLOWANCE
        self._cusum[:, trial, channel] = np.maximum(self._cusum[:, trial, channel] + steps, 0)
        changed = self._cusum.max(axis=0) > ALARM
        # If several change at once, so may the rest have, at nodes that are not listening to them.
        trial, channel = np.nonzero(changed | (changed.sum(axis=1, keepdims=True) > 1))
        self._count[trial, :, channel] = self._total[trial, :, channel] = 0
        self._cusum[:, trial, channel] = 0
        self._count[edges] += 1
        self._total[edges] += metric_db
        self._infer()

    @property
    def tried(self) -> Bools:
        """(trials, 1, channels): whether any node has a sample of the channel."""
        return _over_nodes(self._count) > 0

    def optimistic_db(self) -> Floats:
        """Return an upper confidence bound, but the mean for a channel that nobody has tried.

        Hope for such a channel would send the most useful node there, and any node will do.
        """
        return self.mean_db + OPTIMISM * np.sqrt(self.variance) * self.tried

    def _infer(self) -> None:
        seen, count = self._count > 0, np.maximum(self._count, 1)
        mean, noise = self._total / count, self._noise / count
        witnesses = _over_nodes(seen)
        plain = _over_nodes(mean) / np.maximum(witnesses, 1)
        known = _over_channels(witnesses > 0)

        # The method of moments, with the prior worth one degree of freedom.
        excess = (mean - plain) ** 2 - noise * (1 - 1 / np.maximum(witnesses, 1))
        scatter = np.maximum(_over_channels(_over_nodes(seen * excess)), 0)
        local = (scatter + LOCAL_SD_DB**2) / (_over_channels(witnesses) - known + 1)

        weight = seen / (local + noise)
        typical = _over_channels(plain) / np.maximum(known, 1)
        precision = _over_nodes(weight) + CHANNEL_SD_DB**-2
        level = typical + _over_nodes(weight * (mean - typical)) / precision
        pooled = 1 - local * weight
        self.mean_db = mean + pooled * (level - mean)
        self.variance = pooled * (local + pooled / precision)


class Scout:
    """Each CPI, match for the least error at the predicted position, on optimistic metrics.

    Channels that nobody has used lately are then lent the nodes that the fix misses least.
    """

    def __init__(self, site: Site) -> None:
        trials, nodes, channels = site.shape
        self._site = site
        self._belief = Belief(site.shape, site.scenario.radar.sinr_noise_db)
        self._idle = np.zeros((trials, channels), dtype=int)
        self._best: Ints = np.tile(np.arange(nodes), (trials, 1))
        self._sent: Ints = np.full_like(self._best, -1)

    def plan(self, heard: Round) -> tuple[Plan, Bools]:
        site, belief = self._site, self._belief
        belief.observe(heard.edges, heard.metric_db)
        self._idle += 1
        self._idle[heard.edges[0], heard.edges[2]] = 0
        self._idle += REVISIT_CPIS * ~belief.tried[:, 0]

        offset_m = site.offset_m(heard.track, heard.cpi + 1)
        information = radar.position_information(site.scenario.radar, offset_m)
        information *= heard.present[:, None]
        metric = from_db(belief.optimistic_db())
        self._best = least_error(information, metric, self._best)
        matching = self._revisit(information, metric, heard.present)
        news, self._sent = (matching != self._sent).any(axis=1), matching
        return Plan.of(matching[:, None]), news

    def _revisit(self, information: Floats, metric: Floats, present: Bools) -> Ints:
        """Return the best matching, with the cheapest node moved to the longest idle channel."""
        matching, idle = self._best.copy(), self._idle.copy()
        idle[np.arange(len(idle))[:, None], matching[:, present]] = 0
        free = np.tile(present, (len(idle), 1))
        spare = idle.shape[1] - present.sum()
        # One visit a CPI is enough, unless the spare channels outnumber the CPIs between visits.
        for _ in range(min(-(-spare // REVISIT_CPIS), present.sum())):
            due = np.flatnonzero(idle.max(axis=1) >= REVISIT_CPIS)
            channel = idle[due].argmax(axis=1)
            options = move_variances(information[due], metric[due], matching[due])
            cost = options[np.arange(len(due)), :, channel]
            node = np.where(free[due], cost, np.inf).argmin(axis=1)
            matching[due] = move(matching[due], node, channel)
            idle[due, channel], free[due, node] = 0, False
        return matching


def _over_nodes(table: Floats | Bools) -> Floats:
    return table.sum(axis=1, keepdims=True)


def _over_channels(table: Floats | Bools) -> Floats:
    return table.sum(axis=2, keepdims=True)

"""The paper's learners: explore, then commit (ETC) or predict (ETP).

Matchings are too many to list, so edges (node-channel pairs) are eliminated instead, as in the
paper's reference 15, Mehrabian et al.'s M-ETC-Elim.
"""

import numpy as np

from beamscout.arraytypes import Bools, Floats, Ints
from beamscout.network.agents import Round, Site
from beamscout.network.matching import most_utility
from beamscout.network.messages import Plan


class Explore:
    """Play each matching of the p-th sequence 2^p times, then drop those that are surely worse.

    A node's SINR drifts by tens of dB as the target passes. So that all its channels see the same
    drift, the matchings take turns, and each sequence is judged on its own samples.

    A sum of SINRs in dB hardly depends on who has which of the best channels, so elimination
    alone seldom leaves one matching. Those left once an edge's confidence radius is under
    ``tie_db`` count as tied, and the best of them is taken.
    """

    def __init__(self, site: Site, predict: bool) -> None:
        trials, nodes, channels = site.shape
        self._scenario, self._predict = site.scenario, predict
        rotations = (np.arange(channels)[:, None] + np.arange(nodes)) % channels
        self._sequences: list[Ints] = [rotations] * trials
        self._plan = Plan.of(np.array(self._sequences))
        self._start = np.zeros(trials, dtype=int)
        self._repeats = np.full(trials, 2)
        self._exploring = np.ones(trials, dtype=bool)
        # A count and a sum for each edge: of this sequence's SINR, and of every channel metric.
        self._sinr = np.zeros((2, *site.shape))
        self._metric = np.zeros((2, *site.shape))
        self._learnt_db = np.full(site.shape, np.nan)

    def plan(self, heard: Round) -> tuple[Plan, Bools]:
        for (count, total), values in (self._sinr, heard.sinr_db), (self._metric, heard.metric_db):
            count[heard.edges] += 1
            total[heard.edges] += values
        played = heard.cpi + 1 - self._start
        due = self._exploring & (played >= self._repeats * self._plan.length)
        if due.any():
            for trial in np.flatnonzero(due).tolist():
                self._next_sequence(trial, heard.cpi + 1)
            length = np.array([len(sequence) for sequence in self._sequences])
            padded = [np.resize(s, (length.max(), s.shape[1])) for s in self._sequences]
            predicting = self._predict and not self._exploring.all()
            metric_db = self._learnt_db.copy() if predicting else None
            self._plan = Plan(np.array(padded), length, self._start.copy(), metric_db)
        return self._plan, due

    def _next_sequence(self, trial: int, cpi: int) -> None:
        count, total = self._sinr[:, trial]
        nodes = np.arange(len(count))
        sinr_db = np.full(count.shape, -np.inf)
        explored = nodes, self._sequences[trial]
        sinr_db[explored] = _means(count, total)[explored]
        # UCB1's radius for one sample, in dB.
        radius_db = self._scenario.radar.sinr_noise_db * np.sqrt(2 * np.log(cpi))
        if radius_db / np.sqrt(self._repeats[trial]) <= self._scenario.learning.tie_db:
            sequence = most_utility(sinr_db[None])
        else:
            sequence = surviving(sinr_db, radius_db / np.sqrt(np.maximum(count, 1)))
        if len(sequence) == 1:
            self._exploring[trial] = False
            self._learnt_db[trial] = _means(*self._metric[:, trial])
        self._sequences[trial], self._start[trial] = sequence, cpi
        self._repeats[trial] *= 2
        self._sinr[:, trial] = 0


def surviving(mean: Floats, radius: Floats) -> Ints:
    """Return (matchings, nodes): the best, then enough to cover each edge that may yet be best.

    An edge goes if the best matching through it trails the best of all by more than the
    confidence radius of the edges in which they differ.

    Args:
        mean: (nodes, channels) rewards, -inf for an edge that has gone already.
        radius: (nodes, channels) of each mean.
    """
    nodes = np.arange(len(mean))
    (best,) = most_utility(mean[None])
    sequence, pending = [best], np.isfinite(mean)
    pending[nodes, best] = False
    for node, channel in np.argwhere(pending).tolist():
        if not pending[node, channel]:
            continue
        forced = mean.copy()
        forced[node] = -np.inf
        forced[node, channel] = 0
        (rival,) = most_utility(forced[None])
        gap = (mean[nodes, best] - mean[nodes, rival]).sum()
        doubt = (radius[nodes, best] ** 2 + radius[nodes, rival] ** 2)[rival != best].sum()
        if gap**2 <= doubt:
            sequence.append(rival)
            pending[nodes, rival] = False
    return np.array(sequence)


def _means(count: Floats, total: Floats) -> Floats:
    """Return each edge's mean. One that an outage left without a sample takes its node's."""
    node_mean = total.sum(axis=1, keepdims=True) / np.maximum(count.sum(axis=1, keepdims=True), 1)
    return np.where(count > 0, total / np.maximum(count, 1), node_mean)

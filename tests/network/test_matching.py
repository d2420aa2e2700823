from itertools import permutations

import numpy as np
import pytest

from beamscout.network.explore import surviving
from beamscout.network.matching import least_error, most_utility, move, move_variances, weights
from beamscout.network.radar import position_information
from beamscout.network.scenario import Radar

EVERY = np.array(list(permutations(range(6), 4)))
NODES = np.arange(4)


def variance(information, metric, matchings):
    """Return the trace of the inverse, by LAPACK, for one trial's matchings."""
    total = metric[NODES, matchings] @ information
    return np.trace(np.linalg.inv(total[..., [[0, 1], [1, 2]]]), axis1=-2, axis2=-1)


@pytest.fixture
def problems():
    rng = np.random.default_rng(0)
    information = position_information(Radar(), rng.uniform(-700, 700, (200, 4, 2)))
    metric = 10 ** (11 + rng.uniform(0, 2, (200, 1, 6)) + rng.uniform(0, 0.5, (200, 4, 6)))
    return information, metric, EVERY[rng.integers(len(EVERY), size=200)]


def test_search_finds_the_least_error_of_all_matchings(problems):
    information, metric, _ = problems
    found = least_error(*problems)
    assert all(len(set(matching)) == 4 for matching in found)
    pairs = zip(information, metric, found, strict=True)
    excess = np.sqrt([variance(i, m, f) / variance(i, m, EVERY).min() for i, m, f in pairs])
    assert np.mean(excess < 1.001) > 0.95
    assert excess.mean() < 1.002


def test_each_moves_variance_is_that_of_the_moved_matching(problems):
    information, metric, start = (values[:1] for values in problems)
    table = move_variances(information, metric, start)[0]
    for node, channel in np.ndindex(table.shape):
        (moved,) = move(start, np.array([node]), np.array([channel]))
        assert table[node, channel] == pytest.approx(variance(information[0], metric[0], moved))


def test_equation_7_gives_nearer_nodes_better_channels():
    rewards = weights(np.array([[[100.0, 120, 90, 110]]]), np.array([[[500.0], [100], [300]]]))
    assert most_utility(rewards).tolist() == [[0, 1, 3]]


def test_elimination_keeps_close_rivals_and_drops_sure_losers():
    mean = np.array([[10.0, 9, 0], [9, 10, 0]])
    assert surviving(mean, np.full((2, 3), 0.5)).tolist() == [[0, 1]]
    assert surviving(mean, np.full((2, 3), 2.0)).tolist() == [[0, 1], [1, 0]]
    assert 2 in surviving(mean, np.full((2, 3), 9.0))

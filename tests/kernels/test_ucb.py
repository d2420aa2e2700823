"""``ucb`` on each back end, against equation 12 and UCB1's regret bound."""

import math

import numpy as np
import pytest

from beamscout.backends import get_backend
from beamscout.errors import InputError
from beamscout.kernels import spec
from beamscout.kernels.fixed.ucb import inverse_root, root_log


@pytest.fixture(scope="module", params=["float", "fixed", "rtl"])
def backend(request):
    return get_backend(request.param)


def test_the_tables_follow_their_functions():
    rng = np.random.default_rng(0)
    for n in [*range(1, 300), *(2 ** rng.uniform(8, 32, 2000)).astype(int).tolist(), 2**32 - 1]:
        assert spec.INVERSE_ROOT.decode(inverse_root(n)) == pytest.approx(
            n**-0.5, rel=6e-4, abs=3e-5
        )
        assert spec.ROOT_LOG.decode(root_log(n)) == pytest.approx(math.sqrt(math.log(n)), abs=3e-4)


def test_each_choice_has_the_highest_quality_and_regret_is_bounded(backend):
    rng = np.random.default_rng(1)
    means, slots = np.array([0.2, 0.9, 0.5, 0.1, 0.6]), 3000
    (bandit,) = backend.bandits(1, len(means))
    counts, totals = np.zeros(5), np.zeros(5)
    arm = bandit.choose()
    for t in range(1, slots + 1):
        if t <= len(means):
            assert arm == t - 1
        else:
            quality = totals / counts + np.sqrt(2 * math.log(t) / counts)
            assert quality[arm] > quality.max() - 3e-3  # the mean has steps of 2e-3
        reward = float(rng.random() < means[arm])
        counts[arm] += 1
        totals[arm] += reward
        arm = bandit.step(arm, reward)
    assert [bandit.statistics(arm) for arm in range(5)] == list(zip(counts, totals, strict=True))
    gaps = (means.max() - means)[means < means.max()]
    assert counts @ (means.max() - means) < np.sum(8 * math.log(slots) / gaps)  # Auer et al., 2002


def test_users_keep_their_own_masks_scales_and_times(backend):
    greedy, curious = backend.bandits(2, 3)
    for bandit in (greedy, curious):
        for arm, statistics in enumerate([(100, 90.0), (1, 0.1), (100, 95.0)]):
            bandit.load(arm, *statistics)
        bandit.set_time(200)
    greedy.set_scale(0)
    assert (greedy.choose(), curious.choose()) == (2, 1)
    greedy.enable([True, True, False])
    curious.set_time(1)
    assert (greedy.choose(), curious.choose()) == (0, 2)
    greedy.reset()
    assert (greedy.statistics(0), curious.statistics(0)) == ((0, 0), (100, 90))


def test_the_mean_survives_a_full_counter(backend):
    (bandit,) = backend.bandits(1, 2)
    bandit.set_time(2**32 - 1)
    bandit.load(0, 2**32 - 1, 0.50 * (2**32 - 1))
    bandit.load(1, 2**32 - 1, 0.51 * (2**32 - 1))
    assert [bandit.step(1, 0.51) for _ in range(3)] == [1, 1, 1]
    count, total = bandit.statistics(1)
    assert (count, total / count) == (2**31 + 2, pytest.approx(0.51))


@pytest.mark.parametrize(
    ("method", "arguments"),
    [
        ("step", (3, 0.5)),
        ("step", (-1, 0.5)),
        ("step", (0.5, 0.5)),
        ("step", (0, 4.0)),
        ("step", (0, -0.1)),
        ("step", (0, math.nan)),
        ("load", (0, 0, 1.0)),
        ("load", (0, 2, 8.0)),
        ("set_time", (0,)),
        ("set_scale", (4.0,)),
        ("enable", ([False] * 3,)),
        ("enable", ([True] * 2,)),
    ],
)
def test_bad_arguments_are_refused_and_change_nothing(backend, method, arguments):
    (bandit,) = backend.bandits(1, 3)
    bandit.step(0, 1.0)
    with pytest.raises(InputError):
        getattr(bandit, method)(*arguments)
    assert (bandit.statistics(0), bandit.choose()) == ((1, 1.0), 1)

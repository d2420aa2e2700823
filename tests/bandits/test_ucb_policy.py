import numpy as np
import pytest

from beamscout.backends import get_backend
from beamscout.bandits.policy import Player, Probe
from beamscout.bandits.ucb import Ucb


def plays(values, backend="float", arms=None):
    (kernel,) = get_backend(backend).bandits(1, values.shape[1])
    policy = Ucb(Player(values.shape[1], kernel, np.random.default_rng(0)))
    if arms:
        policy.restart(arms)
    played = []
    for slot, row in enumerate(values.tolist()):
        action = policy.choose(slot)
        played.append(action.arm if isinstance(action, Probe) else action)
        policy.observe(played[-1], row[played[-1]])
    return played


@pytest.mark.parametrize("scale", [1e-9, 1e6])
def test_it_is_textbook_ucb1_on_any_scale(scale):
    means = np.array([0.13, 0.47, 1.0, 0.82, 0.0])
    counts, expected = np.ones(5), list(range(5))
    for t in range(6, 501):
        expected.append(int(np.argmax(means + np.sqrt(2 * np.log(t) / counts))))
        counts[expected[-1]] += 1
    assert plays(np.tile(means * scale, (500, 1))) == expected


def test_noise_and_fading_do_not_make_it_explore_more():
    steady = np.tile([0.1] * 9 + [1.0], (2000, 1))
    noise = 10 ** np.random.default_rng(0).normal(0, 0.1, (2000, 1))
    fading = steady * noise * np.geomspace(1, 0.1, 2000)[:, None]
    assert plays(fading, "fixed").count(9) > 0.98 * plays(steady, "fixed").count(9)


def test_it_keeps_to_its_arms_and_survives_silence_and_a_surge():
    values = np.zeros((300, 6))
    values[100:, 4] = 1e9
    played = plays(values, "fixed", arms=[1, 4, 5])
    assert set(played) == {1, 4, 5}
    assert played[200:].count(4) > 90

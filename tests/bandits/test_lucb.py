import numpy as np

from beamscout.bandits.lucb import Lucb
from beamscout.bandits.policy import Player, Probe

MEANS = np.array([0.1, 0.3, 0.0, 1.0, 0.2])


def plays(scale, seed=0):
    rng, arms = np.random.default_rng(seed), []
    policy = Lucb(Player(len(MEANS), None, rng))
    for slot in range(600):
        action = policy.choose(slot)
        arms.append(action.arm if isinstance(action, Probe) else action)
        policy.observe(arms[-1], scale * MEANS[arms[-1]] * rng.lognormal(0, 0.2))
    return np.array(arms)


def test_it_tries_each_arm_then_pairs_the_leader_with_rivals_then_settles():
    for seed in range(10):
        arms = plays(1, seed)
        assert arms[:5].tolist() == [0, 1, 2, 3, 4]
        assert set(arms[5:45:2]) == {3}
        assert set(arms[6:45:2]) == {0, 1, 2, 4}
        assert set(arms[300:]) == {3}
        assert np.sum(arms == 1) > np.sum(arms == 2)


def test_the_values_scale_does_not_matter_and_silence_is_no_fault():
    assert np.array_equal(plays(1), plays(4096))
    assert len(set(plays(0)[:40])) == 5

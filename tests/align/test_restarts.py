import math

import numpy as np
import pytest
from msgspec.structs import replace

from beamscout.align import simulate
from beamscout.align.policies import UcbIsac
from beamscout.align.restarts import dwell_time_s, with_restarts
from beamscout.bandits.lucb import Lucb
from beamscout.bandits.ucb import Ucb
from beamscout.scene.scenario import Blockage, Link, Mover, Restart, Scenario

LATERAL = Scenario()
AWAY = Scenario(slots=600, user=(Mover(position_m=(0, 20), velocity_mps=(0, 1)),))


def run(scenario, learner, **rules):
    maker = with_restarts(learner, Restart(**rules))
    return simulate(scenario, {"it": maker}, trials=1).policies["it"]


def test_algorithm_3_restarts_when_its_formula_says():
    # The sweep finds the user at 25 m and 2.4 m/s. By then the beam at 56 degrees has served most.
    expected_s = 25 * math.radians(4) / (2.4 * math.cos(math.radians(56)))
    assert run(LATERAL, UcbIsac, dwell=True).first.sweep_s[1] == pytest.approx(expected_s, rel=0.02)
    assert dwell_time_s(25, 0.0, 52, 4) == math.inf


def test_restarts_keep_a_user_who_crosses_the_beams_and_leaves_the_radars_range():
    plain, kept = run(LATERAL, UcbIsac), run(LATERAL, UcbIsac, dwell=True, drop_db=3)
    assert kept.mean.misaligned_slots < 0.3 * plain.mean.misaligned_slots
    slow = replace(AWAY, user=(Mover(position_m=(0, 43), velocity_mps=(0, 1)),))
    assert np.mean(run(slow, UcbIsac, period_slots=300).first.beam[300:] == 20) > 0.7


def test_a_drop_restarts_and_noise_does_not():
    assert len(run(AWAY, UcbIsac, drop_db=3).first.sweep_s) == 1
    blocked = replace(AWAY, blockage=(Blockage(1.0, 10, 10),))
    (_, again) = run(blocked, UcbIsac, drop_db=3).first.sweep_s
    assert 1.0 < again < 1.2


@pytest.mark.parametrize("learner", [Ucb, Lucb])
def test_a_period_restarts_any_learner_and_gives_it_no_radar(learner):
    history = run(AWAY, learner, period_slots=250, dwell=True).first
    assert history.beam[250:290].tolist() == history.beam[500:540].tolist() == list(range(40))
    assert not history.sweep_s


def test_each_user_has_its_own_bandit_and_restarts_alone():
    crossing = Mover(position_m=(-5, 5), velocity_mps=(-2, 0))
    scenario = replace(AWAY, user=(*AWAY.user, crossing))
    history = run(scenario, UcbIsac, drop_db=3).first
    assert len(history.sweep_s) > 1
    assert np.mean(history.beam[300::2] == 20) > 0.75
    assert np.median(history.beam[301::2]) < 10


def test_the_sector_link_counts_only_misaligned_slots():
    result = run(replace(AWAY, link=Link(model="sector")), Lucb).mean
    assert result.throughput_mbps == pytest.approx(10 - 5 * result.misaligned_slots / 600)

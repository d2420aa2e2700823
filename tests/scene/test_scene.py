import numpy as np
import pytest

from beamscout.align.trial import Trial
from beamscout.phy.sweep import Schedule
from beamscout.radar import sense
from beamscout.scene.echoes import echoes
from beamscout.scene.scatterers import Scatterers, scatterers_at
from beamscout.scene.scenario import (
    Blockage,
    Clutter,
    Codebook,
    Mover,
    Multipath,
    Radar,
    Reflector,
    Scenario,
)
from tests.radar import scenes

AHEAD = (Mover(position_m=(0, 10), velocity_mps=(0, 2.5)),)
SINES = np.sin(np.radians(scenes.ANGLES))


def db(power):
    return 10 * np.log10(power)


@pytest.mark.parametrize("group", [1, 41])
def test_echoes_match_exact_delays(group):
    target = scenes.Target(33.0, 21.37, -24.0, 0.0)
    exact = scenes.synthesise([target], np.random.default_rng(0), burst=group == 1, noise=0).samples
    sine = np.sin(np.radians([33.0]))
    point = Scatterers(np.ones(1, complex), np.array([21.37]), np.array([-24.0]), sine, sine)
    ours = echoes(point, Schedule(41, 20, group), SINES, 32)
    # The two refer phase to different elements, which turns each beam as a whole.
    turn = np.exp(1j * np.angle(np.sum(exact * ours.conj(), axis=(1, 2), keepdims=True)))
    assert np.linalg.norm(exact - turn * ours) < 0.015 * np.linalg.norm(exact)


def test_many_scatterers_add_up():
    rng = np.random.default_rng(1)
    sine = rng.uniform(0, 0.1, 700)
    columns = (
        rng.normal(size=700) + 0j,
        rng.uniform(20, 21, 700),
        rng.normal(0, 5, 700),
        sine,
        sine,
    )

    def synthesise(part):
        return echoes(Scatterers(*(c[part] for c in columns)), Schedule(3, 12, 3), SINES[20:23], 32)

    parts = synthesise(slice(0, None, 2)) + synthesise(slice(1, None, 2))
    assert np.allclose(synthesise(slice(None)), parts, atol=1e-3)


def test_link_has_both_arrays_gain_and_falls_with_range_squared():
    trial = Trial(Scenario(user=AHEAD))
    assert set(trial.best_beam) == {20}
    assert trial.best_snr[[0, 1000]] == pytest.approx([1024, 256], rel=1e-4)


def test_blockage_leaves_the_reflection():
    mirror = Reflector((-10 * np.sin(np.radians(40)), 10 * np.cos(np.radians(40))), 10)
    trial = Trial(Scenario(user=AHEAD, reflector=(mirror,), blockage=(Blockage(2, 0.5, 25),)))
    clear = Trial(Scenario(user=AHEAD)).best_snr
    assert np.flatnonzero(trial.best_beam == 10).tolist() == list(range(500, 625))
    assert db(trial.snr[550, [10, 20]] / clear[550]) == pytest.approx([-10, -25], abs=0.01)


def test_echo_power_follows_the_radar_equation_and_blockage_counts_twice():
    scenario = Scenario(user=AHEAD, clutter=(Clutter((0, 20), 10),), blockage=(Blockage(4, 1, 5),))
    paths = Trial(scenario).paths
    power = [db(np.abs(scatterers_at(scenario, paths, t).amplitude) ** 2) for t in (0, 4)]
    assert power[0] == pytest.approx([10, 10 + 10 - db(16)])
    assert power[1][0] == pytest.approx(10 - db(16) - 10)


def test_the_radar_sees_a_user_and_its_ghost():
    scenario = Scenario(user=AHEAD, reflector=(Reflector((-8, 4), 6),))
    user, ghost = sense(Trial(scenario).capture()).detections
    assert (user.beam, user.range_m, user.velocity_mps) == pytest.approx((20, 10, 2.5), abs=0.1)
    assert user.snr_db == pytest.approx(10 + db(np.sinc(10 / scenes.CELL % 1) ** 2), abs=0.6)
    assert (ghost.range_m, ghost.velocity_mps) == pytest.approx((80**0.5 + 10, 1.5), abs=0.1)
    assert ghost.azimuth_deg == pytest.approx(-63.4, abs=1)


def test_groups_keep_fast_traffic_unaliased_on_a_large_codebook():
    fast = (Mover(position_m=(12, 16), velocity_mps=(-27, -36)),)
    scenario = Scenario(user=fast, codebook=Codebook(81), radar=Radar(20, top_speed_mps=50))
    (found,) = sense(Trial(scenario).capture()).detections
    assert found.velocity_mps == pytest.approx(-45, abs=0.1)


def test_multipath_differs_by_trial_and_repeats_by_seed():
    scenario = Scenario(slots=5, multipath=Multipath(2))
    first = Trial(scenario, 3, 0)
    assert np.array_equal(first.snr, Trial(scenario, 3, 0).snr)
    assert not np.array_equal(first.snr, Trial(scenario, 3, 1, first).snr)
    assert len(scatterers_at(scenario, first.paths, 0).range_m) == 3

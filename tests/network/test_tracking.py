from datetime import datetime, timedelta

import numpy as np
import pytest

from beamscout.network import Scenario, radar, simulate
from beamscout.network.scenario import Nodes, Target
from beamscout.network.tracking import first_track, fuse
from beamscout.network.world import World, fly


def tracks(world):
    """Yield each CPI's measurements and track, with node m on channel m."""
    track = first_track(world.nodes_m)
    channels = np.tile(np.arange(world.scenario.node_count), (len(world.trials), 1))
    for cpi in range(world.scenario.cpis):
        values = world.measure(cpi, channels)
        track = fuse(world.scenario, track, cpi, world.nodes_m, values)
        yield values, track


def test_fusion_equals_stone_soups_extended_kalman_filter():
    pytest.importorskip("stonesoup")
    from stonesoup.models.measurement.nonlinear import CartesianToBearingRangeRate2D
    from stonesoup.models.transition import linear
    from stonesoup.predictor.kalman import KalmanPredictor
    from stonesoup.types.detection import Detection
    from stonesoup.types.hypothesis import SingleHypothesis
    from stonesoup.types.state import GaussianState
    from stonesoup.updater.kalman import ExtendedKalmanUpdater

    scenario = Scenario(cpis=60)
    world = World(scenario, 3, [0])
    steps = list(tracks(world))
    order = [0, 2, 1, 3]  # Stone Soup's state is x, vx, y, vy.
    axis = linear.ConstantVelocity(scenario.learning.process_noise_m2ps3)
    predictor = KalmanPredictor(linear.CombinedLinearGaussianTransitionModel([axis, axis]))
    start, now = steps[2][1], datetime(2000, 1, 1)
    theirs = GaussianState(start.state[0, order], start.covariance[0][np.ix_(order, order)], now)
    for values, ours in steps[3:]:
        now += timedelta(seconds=scenario.radar.cpi_s)
        theirs = predictor.predict(theirs, now)
        for node_m, (range_m, rate, azimuth, db) in zip(world.nodes_m[0], values[0], strict=True):
            if np.isnan(range_m):
                continue
            deviation = radar.deviations(scenario.radar, np.array(10 ** (db / 10)))
            model = CartesianToBearingRangeRate2D(
                ndim_state=4,
                mapping=(0, 2),
                velocity_mapping=(1, 3),
                noise_covar=np.diag(deviation[[2, 0, 1]] ** 2),
                translation_offset=node_m[:, None],
            )
            bearing = np.arctan2(np.cos(azimuth), np.sin(azimuth))
            seen = Detection([bearing, range_m, rate], now, measurement_model=model)
            theirs = ExtendedKalmanUpdater(model).update(SingleHypothesis(theirs, seen))
        covariance = ours.covariance[0][np.ix_(order, order)]
        sd = np.sqrt(np.diag(covariance))
        # The two linearise at different points, so they agree to second order.
        assert np.abs((theirs.mean.ravel() - ours.state[0, order]) / sd).max() < 0.02
        assert np.abs((theirs.covar - covariance) / np.outer(sd, sd)).max() < 0.02


def test_one_cpis_fix_has_the_error_that_the_assignment_minimises():
    nodes = Nodes(positions_m=((300, 50), (-100, 400), (200, 600)))
    world = World(Scenario(cpis=1, nodes=nodes), 0, range(1500))
    ((_, track),) = tracks(world)
    information = radar.position_information(world.scenario.radar, world.offset_m[:, 0])
    total = np.einsum("kmi,kmm->ki", information, world.metric(0)[..., :3])
    variance = np.trace(np.linalg.inv(total[:, [[0, 1], [1, 2]]]), axis1=1, axis2=2)
    error = np.sum((track.state - world.target)[:, :2] ** 2, axis=1)
    assert np.mean(error / variance) == pytest.approx(1, abs=0.12)


def test_target_follows_its_waypoints_and_flies_on():
    target = Target(((0, 0), (30, 40), (30, 40), (30, 0)), speed_mps=10)
    expected = [[15, 20, 6, 8], [30, 30, 0, -10], [30, -10, 0, -10]]
    assert fly(target, np.array([2.5, 6, 10])) == pytest.approx(np.array(expected))


def test_track_holds_through_sharp_turns_and_over_a_node():
    target = Target(((0, 0), (201, 0), (201, 150.5), (0, 30)))
    nodes = Nodes(positions_m=((101, 0), (500, 300), (-200, 400)))
    run = simulate(Scenario(cpis=250, nodes=nodes, target=target), ["oracle"], trials=10)
    assert run.policies["oracle"].error_m.max() < 0.1

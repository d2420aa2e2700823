import numpy as np
import pytest

from beamscout.align.families import FAMILIES, draw_scene, scored_slots
from beamscout.phy.band import MAX_RANGE_M


def path(scene):
    user = scene.user[0]
    return complex(*user.position_m) + complex(*user.velocity_mps) * 0.004 * np.arange(scene.slots)


@pytest.mark.parametrize("family", FAMILIES)
def test_scenes_keep_to_their_description(family):
    for index in range(30):
        scene = draw_scene(family, 0, index).checked()
        points = path(scene)
        azimuth = np.degrees(np.arctan2(points.real, points.imag))
        assert 10 <= abs(points[0]) <= 30
        assert abs(azimuth[0]) <= 60
        assert np.abs(azimuth).max() <= 80
        assert abs(scene.link.snr_db) <= 10
        if family in ("radial", "still"):
            assert np.ptp(azimuth) < 1e-6
        if family == "crossing":
            assert azimuth[0] * azimuth[-1] < 0
        if family == "leaving":
            assert abs(points[-1]) > MAX_RANGE_M or abs(azimuth[-1]) > 79.9
        scored = len(points[scored_slots(scene)])
        assert scored in (187, 188) if family == "blockage" else scored == scene.slots


def test_a_scene_depends_on_its_seed_and_index_alone():
    scene = draw_scene("car", 1, 2)
    assert scene == draw_scene("car", 1, 2)
    assert scene not in (draw_scene("car", 2, 2), draw_scene("car", 1, 3))

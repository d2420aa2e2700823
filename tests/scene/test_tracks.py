import numpy as np
import pytest

from beamscout.align import simulate
from beamscout.align.trial import Trial
from beamscout.errors import InputError
from beamscout.io.scenario import load_scenario
from beamscout.scene.scenario import Mover, Scenario

HEADER = "time_s,scatterer,x_m,y_m,rcs_dbsm\n"
LINE = "0,a,9,12,0\n8,a,23.4,31.2,0\n"
USER = '[[user]]\nmodel = "tracks"\ntracks_file = "tracks.csv"\n'


def load(folder, table, scene=USER):
    (folder / "tracks.csv").write_bytes(table.encode())
    (folder / "scene.toml").write_text(scene)
    return load_scenario(folder / "scene.toml")


def test_one_straight_track_is_a_point_user(tmp_path):
    tracked = Trial(load(tmp_path, HEADER + LINE))
    point = Trial(Scenario(user=(Mover("point", (9, 12), (1.8, 2.4)),)))
    assert np.allclose(tracked.snr, point.snr, rtol=1e-3, atol=1e-3)
    assert np.allclose(tracked.capture(1.0).samples, point.capture(1.0).samples, atol=1e-2)


def test_the_radar_sees_each_scatterer(tmp_path):
    run = simulate(
        load(tmp_path, HEADER + LINE + "0,b,9.6,12.8,0\n8,b,14.4,19.2,0\n"), ["ucb-isac"]
    )
    found = sorted((d.range_m, d.velocity_mps) for d in run.first.sweeps[0].detections)
    assert np.allclose(found, [(15, 3), (16, 1)], atol=0.1)
    assert run.policies["ucb-isac"].mean.oracle_fraction > 0.9


def test_a_spreadsheets_file_reads_like_a_clean_one(tmp_path):
    saved = '\ufeffScatterer, x_m,y_m,rcs_dbsm,time_s,note\r\n"a", 23.4,31.2,0,8.,\r\n'
    assert load(tmp_path, saved + "a ,9,12,0,0,x\r\n,,,,,\r\n\r\n") == load(tmp_path, HEADER + LINE)
    for mark in ";\t":
        local = "Cyclist, run 3\n\n" + (HEADER + LINE).replace(",", mark).replace(".", ",")
        assert load(tmp_path, local) == load(tmp_path, HEADER + LINE)


@pytest.mark.parametrize(
    ("table", "scene", "message"),
    [
        ("", USER, "tracks.csv: .*give the header"),
        (HEADER.replace("x_m", "x") + LINE, USER, "0 columns are headed x_m"),
        (HEADER, USER, "no row follows"),
        (HEADER + LINE + "4,a,7500,2,0\n", USER, "tracks.csv: scatterer 'a' moves at 1873 m/s"),
        (HEADER + LINE + "4,a,1,2\n", USER, "line 4: give 5 values"),
        (HEADER + LINE + "4,a,,2,0\n", USER, "line 4: x_m is ''"),
        (HEADER + LINE + "4,,1,2,0\n", USER, "line 4: scatterer is empty"),
        (HEADER + LINE + "4,a,1,nan,0\n", USER, "line 4: .*y_m"),
        (HEADER + LINE + "8,a,1,2,0\n", USER, "line 4: .* repeat"),
        (HEADER + LINE + "0,b,1,2,0\n", USER, "tracks.csv: scatterer 'b' runs from 0 to 0 s"),
        (HEADER + LINE, USER + "position_m = [1, 2]", "place of position_m"),
        (HEADER + LINE, USER.replace("tracks.csv", "lost.csv"), "lost.csv: No such file"),
        (HEADER + LINE, '[[user]]\nmodel = "tracks"', "go together"),
    ],
)
def test_bad_tracks_are_named(tmp_path, table, scene, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, table, scene)

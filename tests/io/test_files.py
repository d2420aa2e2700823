import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sigmf import sigmffile

from beamscout import __version__
from beamscout.errors import InputError
from beamscout.io.capture import read_capture, write_capture
from beamscout.io.results import save_results, write_csv
from beamscout.io.scenario import load_scenario
from beamscout.phy.sweep import Capture
from beamscout.scene.scenario import Scenario


def test_results_carry_their_provenance_and_never_replace_others(tmp_path):
    def save(n):
        files = {"n.txt": lambda path: path.write_text(str(n))}
        return save_results(tmp_path, "run", {"n": np.int64(n)}, settings={}, seed=7, files=files)

    with ThreadPoolExecutor(4) as pool:
        paths = list(pool.map(save, range(8)))
    assert len(list(tmp_path.iterdir())) == 16
    for n, path in enumerate(paths):
        record = json.loads(path.read_text())
        assert (record["n"], path.with_suffix(".n.txt").read_text()) == (n, str(n))
        assert (record["format_version"], record["seed"]) == (1, 7)
        assert record["package_version"] == __version__


def test_a_failed_write_leaves_nothing(tmp_path):
    files = {"a.txt": lambda path: path.write_text("a"), "b.txt": lambda path: 1 / 0}
    with pytest.raises(ZeroDivisionError):
        save_results(tmp_path, "run", {}, settings={}, seed=None, files=files)
    assert not list(tmp_path.iterdir())


def test_text_in_a_table_is_no_formula(tmp_path):
    write_csv([{"name": "=1+1", "value": -2}], tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text().split() == ["name,value", "'=1+1,-2"]


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbfslots = 2000\r\n[[user]]\r\n"])
def test_every_key_has_a_default(tmp_path, content):
    (tmp_path / "s.toml").write_bytes(content)
    assert load_scenario(tmp_path / "s.toml") == Scenario()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[radar]\nsnr = 3", "radar.snr: unknown key; did you mean snr_db"),
        ("[[users]]", "users: unknown key; did you mean user"),
        ("[user]", r"write it as \[\[user\]\]"),
        ("[radar]\nschedule = 'fast'", "radar.schedule: use one of"),
        ("[link]\nsnr_db = nan", "link.snr_db"),
        ("[[user]]\nposition_m = [1, 2, 3]", r"user\[0\].position_m"),
        ("[[clutter]]\nposition_m = [0, 0]", r"clutter\[0\].position_m: the base station"),
        ("[[user]]\n" * 7, "fewer users"),
        ("slots = 0", "slots"),
        ("slots = ", "not TOML"),
    ],
)
def test_a_bad_scenario_names_the_file_and_the_key(tmp_path, text, message):
    (tmp_path / "s.toml").write_text(text)
    with pytest.raises(InputError, match=f"s.toml: .*{message}"):
        load_scenario(tmp_path / "s.toml")


@pytest.fixture
def capture():
    values = np.random.default_rng(0).integers(-100, 100, (2, 12, 2048)).astype(np.float32)
    return Capture(values.view(np.complex64), np.array([-4.0, 4.0]), 1e-5, 61e9, 16)


def rewrite(meta, **changes):
    content = json.loads(meta.read_text())
    keys = {**content["global"], "core:sha512": None}
    keys.update({name.replace("__", ":"): value for name, value in changes.items()})
    content["global"] = {name: value for name, value in keys.items() if value is not None}
    meta.write_text(json.dumps(content))


def test_a_capture_comes_back_from_either_file_or_an_archive(tmp_path, capture):
    meta = write_capture(tmp_path / "c", capture)
    sigmffile.fromfile(str(meta)).archive(str(tmp_path / "packed.sigmf"))
    for name in ("c.sigmf-meta", "c.sigmf-data", "packed.sigmf"):
        back = read_capture(tmp_path / name)
        assert np.array_equal(back.samples, capture.samples)
        assert (back.pair_interval_s, back.carrier_hz, back.elements) == (1e-5, 61e9, 16)
    with pytest.raises(InputError, match="exists already"):
        write_capture(tmp_path / "c", capture)


@pytest.mark.parametrize(
    ("datatype", "dtype", "zero"),
    [("ci8", "i1", 0), ("cu8", "u1", 128), ("ci16_be", ">i2", 0), ("cf64_le", "<f8", 0)],
)
def test_sample_types(tmp_path, capture, datatype, dtype, zero):
    meta = write_capture(tmp_path / "c", capture)
    (capture.samples.view(np.float32) + zero).astype(dtype).tofile(tmp_path / "c.sigmf-data")
    rewrite(meta, core__datatype=datatype)
    back = read_capture(meta).samples
    assert np.allclose(back * np.abs(capture.samples).max() / np.abs(back).max(), capture.samples)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"core__sample_rate": 1e9}, "core:sample_rate"),
        ({"core__datatype": "rf64_le"}, "complex"),
        ({"beamscout__pulses": None}, "beamscout:pulses"),
        ({"beamscout__pulses": 13}, "beamscout:pulses"),
        ({"beamscout__pulses": 14}, "call for 28,672"),
        ({"core__extensions": [{"name": "beamscout", "version": "2.0.0"}]}, "upgrade"),
    ],
)
def test_bad_metadata_is_named(tmp_path, capture, changes, message):
    meta = write_capture(tmp_path / "c", capture)
    rewrite(meta, **changes)
    with pytest.raises(InputError, match=f"c.sigmf-meta: .*{message}"):
        read_capture(meta)


@pytest.mark.parametrize("suffix", ["meta", "data"])
@pytest.mark.parametrize("keep", [None, 0, 101])
def test_a_missing_or_truncated_file_is_refused(tmp_path, capture, suffix, keep):
    meta, file = write_capture(tmp_path / "c", capture), tmp_path / f"c.sigmf-{suffix}"
    rewrite(meta)
    if keep is None:
        file.unlink()
    else:
        file.write_bytes(file.read_bytes()[:keep])
    with pytest.raises(InputError, match=r"c\.sigmf-meta"):
        read_capture(meta)

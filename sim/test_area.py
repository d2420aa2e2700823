import pytest

from beamscout.kernels import area
from tools import synth

#: Renaming a signal, or another release of Yosys, moves the fabric's counts by about this much.
NOISE = {"LUT": 0.03, "FF": 0.03, "DSP": 0, "BRAM36": 0}


@pytest.mark.parametrize("design", area.DEFAULT_DESIGNS)
def test_area_is_no_worse_than_recorded(design):
    recorded = area.recorded(design)
    for resource, used in synth.synthesise(design).items():
        assert used <= recorded[resource] * (1 + NOISE[resource]), resource


@pytest.mark.parametrize(
    ("designs", "luts", "dsps", "brams"),
    [(("matched_filter", "cell_switch", "music"), 22_600, 90, 30), (("ucb",), 3_400, 10, 2)],
)
def test_the_record_is_within_budget(designs, luts, dsps, brams):
    budget = {"LUT": luts, "FF": 2 * luts, "DSP": dsps, "BRAM36": brams}
    assert all(used <= budget[name] for name, used in area.recorded(*designs).items())

import pytest

from sim import runner


@pytest.mark.parametrize("design", runner.DEFAULT_DESIGNS + runner.OTHER_DESIGNS, ids=str)
def test_bench(design):
    if design.parameters and runner.vitis_sources(design):
        pytest.skip("Vitis's Verilog has its parameters built in")
    failed = runner.run(design)
    assert not failed, (runner.BUILD / "sim" / str(design) / "test.log").read_text()[-6000:]

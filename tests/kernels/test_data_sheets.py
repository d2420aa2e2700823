"""The data sheets say what the spec and the area record say."""

from pathlib import Path

import pytest

from beamscout.kernels import area, registers


def sheet(name):
    path = (
        Path(__file__).parents[2]
        / "docs"
        / "kernels"
        / f"{'README' if name == 'cell_switch' else name}.md"
    )
    return path.read_text(encoding="utf-8")


@pytest.mark.parametrize("kernel", registers.KERNELS, ids=lambda kernel: kernel.name)
def test_registers(kernel):
    text = sheet(kernel.name) + sheet("README")
    assert f"ID {kernel.code:#x}" in text
    for name, offset in (kernel.offsets | registers.COUNTERS).items():
        assert f"| {offset:#x} | `{name}` |" in text


@pytest.mark.parametrize("design", area.DEFAULT_DESIGNS + area.OTHER_DESIGNS)
def test_area(design):
    figures = " | ".join(f"{used:,g}" for used in area.recorded(design).values())
    assert f"| `{design}` | {figures} |" in sheet(design.split(":")[0])

"""Estimate each kernel's area on UltraScale+ with Yosys.

Usage: python tools/synth.py [KERNEL[:PARAMETER=VALUE]]...
"""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count

from beamscout.backends import native
from beamscout.kernels.registers import KERNELS

BUILD = native.ROOT / "build" / "synth"
RESOURCES = ("LUT", "FF", "DSP", "BRAM36")
#: LUTs that each distributed RAM takes, from the UltraScale libraries guide (UG974).
RAM_LUTS = {
    **{"RAM32X1S": 1, "RAM64X1S": 1, "RAM128X1S": 2, "RAM256X1S": 4, "RAM512X1S": 8},
    **{"RAM32X1D": 2, "RAM64X1D": 2, "RAM128X1D": 4, "RAM256X1D": 8},
    **{"RAM32M": 4, "RAM64M": 4, "RAM32M16": 8, "RAM64M8": 8, "RAM32X16DR8": 8, "RAM64X8SW": 8},
}


def cost(cell: str) -> tuple[str, float]:
    """Return what a primitive uses. One that is not known, UltraRAM included, is an error."""
    if cell.startswith(("LUT", "INV", "SRL")):
        return "LUT", 1
    if cell.startswith("FD"):
        return "FF", 1
    if cell.startswith(("CARRY", "MUXF", "$scopeinfo")):
        return "LUT", 0
    blocks = {"DSP48E2": ("DSP", 1.0), "RAMB36E2": ("BRAM36", 1.0), "RAMB18E2": ("BRAM36", 0.5)}
    return blocks[cell] if cell in blocks else ("LUT", RAM_LUTS[cell])


def read_design(design: str) -> str:
    """Return the Yosys command that reads ``design``, such as ``ucb`` or ``ucb:PARALLEL=1``."""
    top, *parameters = design.split(":")
    sources = " ".join(str(path.relative_to(native.ROOT)) for path in native.rtl_sources())
    overrides = "".join(f" -G {parameter}" for parameter in parameters)
    return f"read_slang --ignore-assertions {sources} --top {top}{overrides}"


def synthesise(design: str) -> dict[str, float]:
    """Return a design's use of each of ``RESOURCES``."""
    BUILD.mkdir(parents=True, exist_ok=True)
    stem = (BUILD / design.replace(":", "_")).relative_to(native.ROOT)
    script = (
        f"{read_design(design)}; synth_xilinx -family xcup -flatten -noiopad -noclkbuf; "
        f"tee -q -o {stem}.json stat -json"
    )
    command = ["yosys", "-q", "-w", "Resizing cell port", "-l", f"{stem}.log", "-p", script]
    subprocess.run(command, cwd=native.ROOT, check=True)
    report = json.loads((native.ROOT / f"{stem}.json").read_text())
    used = dict.fromkeys(RESOURCES, 0.0)
    for cell, count in report["design"]["num_cells_by_type"].items():
        resource, each = cost(cell)
        used[resource] += count * each
    return used


def main(designs: list[str]) -> None:
    with ThreadPoolExecutor(cpu_count()) as pool:
        areas = dict(zip(designs, pool.map(synthesise, designs), strict=True))
    areas["total"] = {name: sum(area[name] for area in areas.values()) for name in RESOURCES}
    print(f"{'Estimated by Yosys':24}" + "".join(f"{name:>9}" for name in RESOURCES))
    for design, area in areas.items():
        print(f"{design:24}" + "".join(f"{area[name]:9,g}" for name in RESOURCES))


if __name__ == "__main__":
    main(sys.argv[1:] or [*(kernel.name for kernel in KERNELS), "cell_switch"])

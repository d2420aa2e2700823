"""Route each kernel on a Lattice ECP5, and count its logic levels on UltraScale+.

No open tool times UltraScale+. The ECP5 is a far slower fabric, so its clock is a lower bound.

Usage: python -m tools.timing NEXTPNR [KERNEL[:PARAMETER=VALUE]]...
"""

import json
import re
import subprocess
import sys
from pathlib import Path

from beamscout.backends import native
from beamscout.kernels.registers import KERNELS
from tools.synth import SYNTH_XILINX, output_stem, yosys

TARGET_MHZ = 100


def logic_depth(design: str) -> int:
    """Return the most LUTs, carry blocks and wide multiplexers between two registers."""
    stem = output_stem(design)
    # Unless it is confined to these cells, ltp walks on through the mapped flip-flops.
    logic = f"t:LUT* t:CARRY* t:MUXF* t:INV {design.split(':')[0]}/w:*"
    yosys(design, f"{SYNTH_XILINX}; tee -q -o {stem}.depth ltp {logic}")
    return int(re.findall(r"length=(\d+)", (native.ROOT / f"{stem}.depth").read_text())[0])


def routed_mhz(design: str, nextpnr: str) -> float:
    stem = output_stem(design)
    yosys(design, f"synth_ecp5 -json {stem}.ecp5.json")
    command = [
        *(nextpnr, "--85k", "--speed", "8", "--package", "CABGA381", "--out-of-context"),
        *("--freq", str(TARGET_MHZ), "--timing-allow-fail", "--seed", "1"),
        *("--json", f"{stem}.ecp5.json", "--report", f"{stem}.routed.json"),
    ]
    with (native.ROOT / f"{stem}.routed.log").open("w") as log:
        subprocess.run(command, cwd=native.ROOT, stdout=log, stderr=log, check=True)
    clocks = json.loads((native.ROOT / f"{stem}.routed.json").read_text())["fmax"]
    return min(clock["achieved"] for clock in clocks.values())


def main(nextpnr: str, designs: list[str]) -> int:
    print(f"{'':26}{'ECP5-85F-8, routed':>20}{'UltraScale+ levels':>20}")
    slowest = float("inf")
    for design in designs:
        mhz = routed_mhz(design, nextpnr)
        print(f"{design:26}{mhz:16.1f} MHz{logic_depth(design):20}", flush=True)
        slowest = min(slowest, mhz)
    return slowest < TARGET_MHZ


if __name__ == "__main__":
    program = str(Path(sys.argv[1]).absolute())
    sys.exit(main(program, sys.argv[2:] or [kernel.name for kernel in KERNELS]))

"""Unbounded proofs of ``formal/proofs.sv``, by Yosys and ABC's property-directed reachability."""

import re
import subprocess

import pytest

from beamscout.backends import native

PROOFS = native.ROOT / "sim" / "formal" / "proofs.sv"
TOPS = re.findall(r"^module (\w+_proof)", PROOFS.read_text(), re.MULTILINE)


def check(top, witness, folder):
    """Return ABC's verdict. Registers start in any state."""
    common = [path for path in native.rtl_sources() if path.parent.name == "common"]
    for source in (*common, PROOFS):
        (folder / source.name).write_text(source.read_text())
    names = " ".join(source.name for source in (*common, PROOFS))
    script = (
        f"read_slang {names} --top {top} -G WITNESS={witness}; prep -flatten; async2sync; "
        "chformal -lower; memory_map; opt -fast -keepdc; techmap; dffunmap; setundef -undriven "
        "-anyseq; aigmap; opt_clean; write_aiger -zinit proof.aig"
    )
    options = {"cwd": folder, "env": native.tool_environment(), "timeout": 600}
    subprocess.run(["yosys", "-q", "-p", script], check=True, **options)
    abc = ["yosys-abc", "-c", "read proof.aig; fold; strash; pdr"]
    return subprocess.check_output(abc, text=True, **options)


@pytest.mark.parametrize("top", TOPS)
def test_proof(top, tmp_path):
    assert "Property proved" in check(top, 0, tmp_path)
    assert "was asserted in frame" in check(top, 1, tmp_path), "the proof is vacuous"

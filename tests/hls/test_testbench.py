"""The C testbenches, on AMD's headers as they are."""

import subprocess

import numpy as np
import pytest

from tests.hls import vectors
from tools import generate_hls, hls_flow


def test_the_generated_headers_are_current():
    for path, text in generate_hls.files().items():
        assert path.read_text() == text, "run `make generate`"


@pytest.mark.parametrize("kernel", vectors.SCRIPTS)
def test_it_passes_but_not_with_one_expected_bit_changed(kernel, tmp_path):
    program = hls_flow.build_testbench(kernel, tmp_path)
    lines = vectors.SCRIPTS[kernel](np.random.default_rng(2)).text().splitlines()

    def run(script):
        (tmp_path / "script").write_text("\n".join(script))
        return subprocess.run([program, tmp_path / "script"], capture_output=True, text=True)

    clean = run(lines)
    assert (clean.returncode, clean.stderr) == (0, "")
    assert clean.stdout.startswith("PASS")
    assert "WARNING" not in clean.stdout  # a stream read while empty, or left with words in it

    for step in ["read"] if kernel == "ucb" else ["read", "answer"]:
        at = max((len(line), n) for n, line in enumerate(lines) if line.startswith(step))[1]
        *head, last = lines[at].split()
        spoilt = run([*lines[:at], " ".join([*head, f"{int(last, 16) ^ 1:x}"]), *lines[at + 1 :]])
        assert spoilt.returncode == 1
        assert "FAIL" in spoilt.stdout
        assert " 1 wrong" in spoilt.stdout
    assert run(lines[:8]).returncode == 2

"""Measures the benches' line coverage of ``rtl/``, and fails under 95%.

Usage: python -m sim.line_coverage
"""

import subprocess
import sys
from collections import Counter
from pathlib import Path

from sim import runner

LEAST = 0.95


def main():
    folder = runner.BUILD / "coverage"
    designs = [*runner.DEFAULT_DESIGNS, runner.OTHER_DESIGNS[0]]
    for design in designs:
        if failed := runner.run(design, folder / str(design), build_args=["--coverage-line"]):
            sys.exit(f"{design} failed: {', '.join(failed)}")
    data = [folder / str(design) / "coverage.dat" for design in designs]
    subprocess.run(["verilator_coverage", "--write-info", folder / "rtl.info", *data], check=True)

    hits = Counter()
    for record in (folder / "rtl.info").read_text().splitlines():
        kind, _, fields = record.partition(":")
        if kind == "SF":
            source = Path(fields)
        elif kind == "DA":
            line, count = map(int, fields.split(",")[:2])
            hits[source, line] += count
    missed = [place for place, count in hits.items() if not count]
    for source, line in missed:
        print(
            f"never run: {source.name}:{line}: {source.read_text().splitlines()[line - 1].strip()}"
        )
    share = 1 - len(missed) / len(hits)
    print(f"{share:.1%} of {len(hits)} lines covered")
    return share < LEAST


if __name__ == "__main__":
    sys.exit(main())

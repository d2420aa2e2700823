"""Find the scatterers and the candidate beams in a recorded sweep."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from beamscout.cli._shared import add_backend, add_output, deliver
from beamscout.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("capture", type=Path, metavar="CAPTURE", help="a SigMF recording")
    add_backend(parser)
    add_output(parser)


def run(args: argparse.Namespace) -> None:
    from beamscout.io.capture import read_capture
    from beamscout.kernels.settings import DEFAULTS
    from beamscout.radar import sense

    capture = read_capture(args.capture)
    try:
        sweep = sense(capture, args.backend)
    except InputError as error:
        raise InputError(f"{args.capture}: {error}") from error
    if sweep.clipped_samples:
        print(
            f"beamscout: {args.capture}: {sweep.clipped_samples:,} values are clipped, which can "
            "add false detections; record with less gain",
            file=sys.stderr,
        )
    summary = sweep.summary()

    def show() -> None:
        from beamscout.report.cycles import print_cycles
        from beamscout.report.tables import Column, print_table

        columns = (
            Column("beam", "beam", "d"),
            Column("azimuth_deg", "azimuth (deg)", ".1f"),
            Column("range_m", "range (m)", ".2f"),
            Column("velocity_mps", "velocity (m/s)", "+.2f"),
            Column("snr_db", "SNR (dB)", ".1f"),
            Column("moving", "moving"),
        )
        note = f"Candidate beams: {', '.join(map(str, sweep.candidate_beams)) or 'none'}"
        print_table(f"{args.capture.name} on {args.backend}", columns, summary["detections"], note)
        if "cycles" in summary:
            print_cycles(summary["cycles"], len(capture.samples), len(sweep.kernels.cells))

    def files() -> dict[str, Callable[[Path], object]]:
        from beamscout.report.radar_plots import range_beam_map

        return {"map.png": range_beam_map(capture, sweep, args.capture.name).savefig}

    settings = {"capture": args.capture, "backend": args.backend, "radar": DEFAULTS}
    deliver(args, "sense", summary, settings=settings, show=show, files=files)

"""Find the scatterers and the candidate beams in a recorded sweep."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from beamscout.cli._shared import add_backend, add_output, deliver
from beamscout.errors import InputError

#: The options that ``read_capture`` takes under the same names: type, metavar and help.
_SETTINGS = {
    "pair_interval_s": (float, "T", "from one pulse pair of a beam to its next"),
    "pulses": (int, "N", "for each beam; an array's shape tells it"),
    "sample_rate_hz": (float, "F", "to have it checked: only 1.76e9 will do"),
    "carrier_hz": (float, "F", "(default: 60e9)"),
    "elements": (int, "N", "a first guess at the antenna array's size (default: 32)"),
    "datatype": (str, "TYPE", "of bare samples, such as ci16_le"),
    "variable": (str, "NAME", "the samples, in a MAT or NPZ file with several arrays"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "capture", type=Path, metavar="CAPTURE", help="SigMF, NPY, NPZ, MAT or bare samples"
    )
    add_backend(parser)
    add_output(parser)
    group = parser.add_argument_group(
        "the capture's settings",
        "They overrule SigMF's keys. Other files need the beams' angles and the pair interval.",
    )
    angles = group.add_mutually_exclusive_group()
    angles.add_argument(
        "--beam-angles-deg", type=float, nargs="+", metavar="A", help="each beam's azimuth"
    )
    angles.add_argument(
        "--beam-grid-deg",
        type=float,
        nargs=3,
        metavar=("FIRST", "STEP", "LAST"),
        help="the same in even steps, such as -80 4 80",
    )
    for name, (kind, metavar, text) in _SETTINGS.items():
        group.add_argument(f"--{name.replace('_', '-')}", type=kind, metavar=metavar, help=text)
    group.add_argument(
        "--axes", nargs=3, metavar="AXIS", help="the array's order, such as sample pulse beam"
    )


def _grid(first: float, step: float, last: float) -> list[float]:
    from beamscout.kernels.spec import MAX_BEAMS

    steps = (last - first) / step if step else -1
    if not 0 <= steps <= MAX_BEAMS - 1 or abs(steps - round(steps)) > 0.05:
        raise InputError(
            f"--beam-grid-deg: give FIRST STEP LAST that make up to {MAX_BEAMS} beams "
            "in whole steps, such as -80 4 80"
        )
    return [first + (last - first) * n / max(round(steps), 1) for n in range(round(steps) + 1)]


def run(args: argparse.Namespace) -> None:
    from beamscout.io.capture import read_capture
    from beamscout.kernels.settings import DEFAULTS
    from beamscout.radar import sense

    if args.beam_grid_deg:
        args.beam_angles_deg = _grid(*args.beam_grid_deg)
    names = ("beam_angles_deg", *_SETTINGS, "axes")
    given = {name: getattr(args, name) for name in names if getattr(args, name) is not None}
    capture = read_capture(args.capture, **given)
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
        beams, pulses, _ = capture.samples.shape
        title = f"{args.capture.name} on {args.backend}: {beams} beams of {pulses} pulses"
        print_table(title, columns, summary["detections"], note)
        if "cycles" in summary:
            print_cycles(summary["cycles"], beams, len(sweep.kernels.cells), args.backend)

    def files() -> dict[str, Callable[[Path], object]]:
        from beamscout.report.radar_plots import range_beam_map

        return {"map.png": range_beam_map(capture, sweep, args.capture.name).savefig}

    settings = {"capture": args.capture, **given, "backend": args.backend, "radar": DEFAULTS}
    deliver(args, "sense", summary, settings=settings, show=show, files=files)

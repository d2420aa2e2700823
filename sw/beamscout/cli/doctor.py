"""Say which back ends and extras are usable here, and how to get the rest."""

import argparse


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object, not tables")


def run(args: argparse.Namespace) -> None:
    import platform

    from beamscout import __version__
    from beamscout.doctor import examine
    from beamscout.io.results import to_json
    from beamscout.report.tables import Column, print_table

    found, python = examine(), platform.python_version()
    if args.json:
        versions = {"package_version": __version__, "python": python}
        print(to_json(versions | found), file=args.stdout)
        return
    parts = found["backends"] | found["extras"]
    print_table(
        f"beamscout {__version__} on Python {python}",
        [Column("part", "part"), Column("status", "status"), Column("detail", "")],
        [{"part": name, **vars(finding)} for name, finding in parts.items()],
        "works: ran a small job just now. found: its needs are here, but it was not run.",
    )
    for name, finding in parts.items():
        for step in finding.next_steps:
            print(f"{name}: {step}")

"""Load a scenario from a file, or one of the shipped ones by name."""

import csv
from collections import defaultdict
from pathlib import Path

import msgspec
from msgspec.structs import replace

from beamscout import scene
from beamscout.errors import InputError
from beamscout.io.toml import find_toml, read_toml
from beamscout.scene.scenario import Coordinate, Instant, Level, Mover, Scenario, Track

MAX_TRACK_BYTES = 50_000_000


class _Sample(msgspec.Struct):
    """A row of a tracks file."""

    time_s: Instant
    scatterer: str
    x_m: Coordinate
    y_m: Coordinate
    rcs_dbsm: Level


def shipped_scenarios() -> dict[str, Path]:
    folder = Path(scene.__file__).parent / "shipped"
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def load_scenario(source: str | Path) -> Scenario:
    """Return the scenario in the TOML file ``source``, or else the shipped one of that name."""
    path = find_toml(source, shipped_scenarios())
    scenario = read_toml(path, Scenario)

    def loaded(movers: tuple[Mover, ...]) -> tuple[Mover, ...]:
        return tuple(
            replace(m, tracks=read_tracks(path.parent / m.tracks_file)) if m.tracks_file else m
            for m in movers
        )

    scenario = replace(scenario, user=loaded(scenario.user), traffic=loaded(scenario.traffic))
    return scenario.checked(str(path))


def read_tracks(path: Path) -> tuple[Track, ...]:
    """Return the tracks in a CSV file that has a row for each scatterer and instant."""
    try:
        if path.stat().st_size > MAX_TRACK_BYTES:
            raise InputError(f"{path}: over {MAX_TRACK_BYTES:,} bytes; keep fewer instants")
        text = path.read_text(encoding="utf-8-sig")
        delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
        rows = list(csv.reader(text.splitlines(), delimiter=delimiter))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; check tracks_file") from error
    except (ValueError, csv.Error) as error:
        raise InputError(f"{path}: not CSV text; save it as CSV in UTF-8") from error
    filled = [(line, row) for line, row in enumerate(rows, 1) if "".join(row).strip()]
    header = [name.strip().lower() for name in filled[0][1]] if len(filled) > 1 else []
    columns = _Sample.__struct_fields__
    if any(header.count(name) != 1 for name in columns):
        raise InputError(f"{path}: give the header {','.join(columns)} first, then rows")
    samples: dict[str, dict[float, tuple[float, ...]]] = defaultdict(dict)
    for line, row in filled[1:]:
        if len(row) != len(header):
            raise InputError(f"{path}: line {line}: give {len(header)} values, as the header does")
        one = _sample(dict(zip(header, row, strict=True)), f"{path}: line {line}")
        if one.time_s in samples[one.scatterer]:
            raise InputError(f"{path}: line {line}: this scatterer and time_s repeat; keep one")
        samples[one.scatterer][one.time_s] = one.time_s, one.x_m, one.y_m, one.rcs_dbsm
    return tuple(Track(*zip(*sorted(own.values()), strict=True)) for own in samples.values())


def _sample(row: dict[str, str], where: str) -> _Sample:
    values: dict[str, str | float] = {"scatterer": row["scatterer"].strip()}
    try:
        for name in ("time_s", "x_m", "y_m", "rcs_dbsm"):
            values[name] = float(row[name])
        return msgspec.convert(values, _Sample)
    except msgspec.ValidationError as error:
        raise InputError(f"{where}: {error}") from error
    except ValueError as error:
        raise InputError(f"{where}: {name} is {row[name][:20]!r}; give a number") from error

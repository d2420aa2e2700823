"""Read and write streets and weights. Both are ``.npz`` archives of plain arrays."""

import os
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from beamscout.arraytypes import Complexes
from beamscout.errors import InputError
from beamscout.v2i.beams import UNIT_ELEMENTS
from beamscout.v2i.paths import Paths, Streets

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parent / "shipped"
MOST_CARS = 16

# For each field of ``Paths``: its stored type, its range, and the cure if it is out of range.
_FIELDS: dict[str, tuple[str, float, float, str]] = {
    "gain": ("c8", 0, 1, "give linear amplitudes of at most 1, not decibels"),
    "delay_s": ("f4", 0, 3e-6, "give seconds, from 0 to 3e-6"),
    "unit_cosine": ("f2", -1, 1, "give direction cosines from -1 to 1, not angles"),
    "car_cosine": ("f2", -1, 1, "give direction cosines from -1 to 1, not angles"),
    "mount": ("u1", 0, 3, "number each car's arrays and radars 0, 1, 2 and 3"),
}


def read_archive(path: Path) -> dict[str, Any]:
    """Return an archive's arrays. Nothing is unpickled."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            arrays = {key: np.asarray(value) for key, value in archive.items()}
    except OSError as error:
        raise InputError(f"{path}: cannot read it ({error.strerror}); check the path") from error
    except (ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"{path}: not an .npz of plain arrays; save it with numpy.savez"
        ) from error
    if np.ravel(arrays.get("format_version", FORMAT_VERSION)).tolist() != [FORMAT_VERSION]:
        raise InputError(f"{path}: format_version is not {FORMAT_VERSION}; upgrade beamscout")
    return arrays


def write_archive(path: Path, arrays: Mapping[str, Any]) -> None:
    """Write an archive whole, or not at all."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            np.savez_compressed(file, format_version=FORMAT_VERSION, **arrays)
        partial.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot write it ({error.strerror}); choose another") from error
    finally:
        partial.unlink(missing_ok=True)


def path_arrays(band: str, streets: list[Paths]) -> dict[str, Any]:
    """Return the arrays that store one band's paths, given each street's."""
    return {
        f"{band}_{name}": np.array([getattr(street, name) for street in streets], stored)
        for name, (stored, *_) in _FIELDS.items()
    }


def read_streets(source: str | Path, limit: int | None = None) -> list[Streets]:
    """Return the streets of a file, or of a folder's ``streets*.npz`` in order, up to ``limit``."""
    source = Path(source)
    files = sorted(source.glob("streets*.npz")) if source.is_dir() else [source]
    if not files:
        raise InputError(f"{source}: no streets*.npz here; name a file, or run beamscout v2i trace")
    streets: list[Streets] = []
    for path in files:
        if limit is None or len(streets) < limit:
            batch = _parse(path, read_archive(path))
            streets += [batch[index] for index in range(len(batch))]
    return streets[:limit]


def _parse(path: Path, arrays: dict[str, Any]) -> Streets:
    sight = checked(path, arrays, "line_of_sight", (None, None))
    if not np.isin(sight, (0, 1)).all():
        raise InputError(f"{path}: line_of_sight is not all true or false; give booleans")
    if sight.shape[1] > MOST_CARS:
        raise InputError(f"{path}: line_of_sight has over {MOST_CARS} cars; give (streets, cars)")
    link, radar = (_band(path, arrays, band, sight.shape) for band in ("link", "radar"))
    return Streets(sight.astype(bool), link, radar)


def _band(path: Path, arrays: dict[str, Any], band: str, cars: Any) -> Paths | Complexes:
    key = f"{band}_covariance"
    if (key in arrays) == (f"{band}_gain" in arrays):
        raise InputError(
            f"{path}: give exactly one of {band}_gain, with its paths, and {key}; "
            f"it has {', '.join(sorted(arrays))}"
        )
    if key in arrays:
        matrix = checked(path, arrays, key, (*cars, UNIT_ELEMENTS, UNIT_ELEMENTS)).astype(complex)
        skew = np.abs(matrix - matrix.conj().swapaxes(-1, -2)).max(axis=(-1, -2))
        if np.any(skew > 1e-3 * np.abs(matrix).max(axis=(-1, -2))):
            raise InputError(f"{path}: {key} is not Hermitian; give the mean of x x^H")
        if band == "link" and np.abs(matrix).max() > 0.1:
            raise InputError(f"{path}: {key} has no path loss; give it as it is, not normalised")
        return matrix
    shape = checked(path, arrays, f"{band}_gain", (*cars, None)).shape
    columns = {}
    for name, (stored, low, high, cure) in _FIELDS.items():
        key = f"{band}_{name}"
        if band == "radar" and name == "car_cosine":
            # A radar has one element, so nothing reads this.
            arrays.setdefault(key, np.zeros(shape))
        values = checked(path, arrays, key, shape)
        size = np.abs(values) if name == "gain" else values
        fractional = name == "mount" and np.any(size.real % 1)
        if np.iscomplexobj(size) or fractional or size.min() < low or size.max() > high:
            raise InputError(f"{path}: {key} is out of range; {cure}")
        columns[name] = values.astype("f4" if stored == "f2" else stored)
    return Paths(**columns)


def checked(path: Path, arrays: dict[str, Any], key: str, shape: tuple[int | None, ...]) -> Any:
    """Return a finite array of this shape, in which None is any length but 0."""
    wanted = "(" + ", ".join("1 or more" if n is None else str(n) for n in shape) + ")"
    if key not in arrays:
        raise InputError(f"{path}: {key} is missing; add it, with shape {wanted}")
    values = arrays[key]
    lengths = zip(values.shape, shape, strict=False)
    if values.ndim != len(shape) or not all(n > 0 and m in (None, n) for n, m in lengths):
        raise InputError(f"{path}: {key} has shape {values.shape}; give {wanted}")
    if values.dtype.kind not in "biufc" or not np.isfinite(values).all():
        raise InputError(f"{path}: {key} holds what is not a finite number; pad with zeros")
    return values

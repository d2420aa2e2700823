"""Find the array of samples in a NumPy or MATLAB file."""

import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from beamscout.errors import InputError
from beamscout.io.samples import check_size
from beamscout.kernels.spec import SAMPLES_PER_PULSE

SUFFIXES = (".npy", ".npz", ".mat")


def read_array(path: Path, variable: str | None = None) -> np.ndarray:
    """Return the array called ``variable``, or the only large one, in its author's axis order."""
    try:
        check_size(path, path.stat().st_size)
        return (_read_matlab if path.suffix.lower() == ".mat" else _read_numpy)(path, variable)
    except InputError:
        raise
    except FileNotFoundError as error:
        raise InputError(f"{path}: no such file; check the path") from error
    # The libraries let the errors of a damaged file through as they arise, of any type.
    except Exception as error:
        cause = str(error).split(". ")[0]
        raise InputError(
            f"{path}: not a whole {path.suffix} file of numbers ({cause}); save the array again"
        ) from error


def _read_numpy(path: Path, variable: str | None) -> np.ndarray:
    with path.open("rb") as file:
        content = np.load(file, allow_pickle=False)
        if isinstance(content, np.ndarray):
            return content
        check_size(path, sum(member.file_size for member in content.zip.infolist()))
        arrays = dict(content)
    return arrays[_choose(path, {name: a.shape for name, a in arrays.items()}, variable)]


def _read_matlab(path: Path, variable: str | None) -> np.ndarray:
    from scipy.io import matlab

    if matlab.matfile_version(str(path))[0] == 2:
        return _read_hdf5(path, variable)
    name = _choose(path, {name: shape for name, shape, _ in matlab.whosmat(str(path))}, variable)
    return np.asarray(matlab.loadmat(str(path), variable_names=[name])[name])


def _read_hdf5(path: Path, variable: str | None) -> np.ndarray:
    try:
        import h5py
    except ImportError as error:
        raise InputError(
            f"{path}: a MATLAB v7.3 file needs h5py; run pip install h5py, or save with -v7"
        ) from error
    with h5py.File(path, "r") as file:
        shapes = {name: getattr(item, "shape", ()) for name, item in file.items() if name[0] != "#"}
        # MATLAB stores by column, so HDF5 lists its axes in reverse.
        return file[_choose(path, shapes, variable)][()].T


def _choose(path: Path, shapes: Mapping[str, tuple[int, ...]], variable: str | None) -> str:
    large = [name for name, shape in shapes.items() if math.prod(shape) > 2 * SAMPLES_PER_PULSE]
    if not large:
        raise InputError(
            f"{path}: no variable ({', '.join(shapes)}) is an array that could hold a sweep; "
            "save the samples as a variable of their own, outside any struct or cell"
        )
    if variable not in large and (variable or len(large) > 1):
        raise InputError(f"{path}: name the samples with --variable: one of {', '.join(large)}")
    name = variable or large[0]
    # A compressed file can be small. Each value may unpack to a double.
    check_size(path, 8 * math.prod(shapes[name]))
    return name

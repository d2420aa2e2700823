"""Find a SigMF recording's metadata and data, in a pair of files or an archive."""

import hashlib
import json
import lzma
import mmap
import re
import tarfile
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec
import numpy as np
from sigmf import sigmffile
from sigmf.error import SigMFError

from beamscout.arraytypes import Complexes
from beamscout.errors import InputError
from beamscout.io.samples import check_size, from_parts
from beamscout.schema import convert

_META, _DATA = ".sigmf-meta", ".sigmf-data"
_ARCHIVES = (".sigmf", ".tar", ".tgz", ".gz", ".xz", ".zip")
_DAMAGE = (EOFError, tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, RuntimeError)

Keys = dict[str, Any]


class _Metadata(msgspec.Struct):
    keys: Keys = msgspec.field(name="global")
    # MATLAB's jsonencode writes a list of one as its item.
    captures: list[Keys] | Keys = []


@dataclass(frozen=True)
class Recording:
    """The ``global`` keys, each capture segment's keys, and the data file's content."""

    keys: Keys
    segments: list[Keys]
    data: bytes | mmap.mmap


def open_recording(path: Path, bare: bool = False) -> Recording:
    """Open an archive, either file of a pair, or their stem. ``bare`` data may lack metadata."""
    try:
        if path.is_file() and path.suffix.lower() in _ARCHIVES:
            return _open_archive(path)
        names = sigmffile.get_sigmf_filenames(path) if path.name else {}
        if names and names["meta_fn"].is_file():
            return _open_pair(path, names["meta_fn"])
        if not path.exists() and names["archive_fn"].is_file():
            return _open_archive(names["archive_fn"])
        if bare and path.is_file():
            return Recording({}, [], _read(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}; check the file") from error
    if path.is_file():
        raise InputError(
            f"{path}: no SigMF metadata; put {names['meta_fn'].name} beside it, "
            "or for bare samples give their type, such as --datatype ci16_le"
        )
    problem = "this is a folder" if path.is_dir() else "no such file"
    raise InputError(f"{path}: {problem}; give a {_META}, .sigmf, .npy or .mat file")


def decode(recording: Recording, datatype: str, skip: tuple[int, int], source: str) -> Complexes:
    """Return the (n,) samples between ``skip``'s header and trailing bytes, with no digit lost."""
    if not re.fullmatch(r"c([iu]8(_[lb]e)?|([iu]16|[iuf]32|f64)_[lb]e)", datatype):
        raise InputError(
            f"{source}: core:datatype: {datatype!r} will not do; "
            "give a complex type with its byte order, such as ci16_le or cf32_le"
        )
    stated = recording.keys.get("core:sha512")
    if stated and str(stated).lower() != hashlib.sha512(recording.data).hexdigest():
        raise InputError(
            f"{source}: core:sha512 does not match the data, which is cut short or altered; "
            "copy it again, or delete that key if you meant the change"
        )
    # The library's own reader goes through single precision, which drops bits of the wide types.
    part = sigmffile.dtype_info(datatype)["component_dtype"]
    data = memoryview(recording.data)[skip[0] : max(len(recording.data) - skip[1], 0)]
    if len(data) % (2 * part.itemsize):
        raise InputError(
            f"{source}: the data's {len(data):,} bytes end inside a {datatype} sample; "
            "copy it again, whole"
        )
    samples = from_parts(np.frombuffer(data, part).reshape(-1, 2))
    return samples if samples.flags.writeable else samples.copy()


def _read(path: Path) -> bytes | mmap.mmap:
    """Map the file. ``decode`` copies its samples, and reading it first would triple that time."""
    size = path.stat().st_size
    check_size(path, size)
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), size, access=mmap.ACCESS_READ) if size else b""


def _parse(text: bytes, path: Path) -> tuple[Keys, list[Keys]]:
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: the metadata is not JSON: {error}; mend it there") from error
    metadata = convert(content, _Metadata, str(path))
    segments = metadata.captures
    return metadata.keys, segments if isinstance(segments, list) else [segments]


def _open_pair(path: Path, meta: Path) -> Recording:
    keys, segments = _parse(bytes(_read(meta)), meta)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            data = sigmffile.get_dataset_filename_from_metadata(meta, {"global": keys})
    except (SigMFError, TypeError) as error:
        raise InputError(f"{path}: core:dataset: name a file that lies beside it") from error
    if data is None:
        raise InputError(f"{path}: no samples; put {meta.stem}{_DATA} beside it")
    return Recording(keys, segments, _read(Path(data)))


def _open_archive(path: Path) -> Recording:
    """The library's reader would pair one recording's metadata with another's data."""
    check_size(path, path.stat().st_size)
    try:
        if path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as zipped:
                files = zipped.infolist()
                return _unpack(
                    path, ((f.filename, f.file_size, partial(zipped.read, f)) for f in files)
                )
        with tarfile.open(path) as tar:

            def read(member: tarfile.TarInfo) -> bytes:
                file = tar.extractfile(member)
                return file.read() if file else b""

            return _unpack(path, ((m.name, m.size, partial(read, m)) for m in tar if m.isfile()))
    except _DAMAGE as error:
        raise InputError(
            f"{path}: not a whole SigMF archive; pack it again, or unpack it if it is bare samples"
        ) from error


def _unpack(path: Path, members: Iterable[tuple[str, int, Callable[[], bytes]]]) -> Recording:
    readers, total = {}, 0
    for name, size, read in members:
        check_size(path, total := total + size)
        # macOS packs a ._NAME of attributes beside each file.
        if not PurePosixPath(name).name.startswith("._"):
            readers[PurePosixPath(name)] = read
    metas = [member for member in readers if member.suffix == _META]
    if len(metas) != 1:
        raise InputError(f"{path}: it holds {len(metas)} {_META} files; give one recording")
    keys, segments = _parse(readers[metas[0]](), path)
    data = metas[0].parent / str(keys.get("core:dataset") or metas[0].stem + _DATA)
    if data not in readers:
        raise InputError(f"{path}: no samples; pack {data.name} beside its metadata")
    return Recording(keys, segments, readers[data]())

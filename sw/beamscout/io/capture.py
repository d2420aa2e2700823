"""Read and write sweeps as SigMF recordings."""

import tarfile
import warnings
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta, field
from sigmf import SigMFFile, sigmffile
from sigmf.error import SigMFError

from beamscout.errors import InputError
from beamscout.io.toml import convert
from beamscout.kernels.spec import MAX_BEAMS, SAMPLES_PER_PULSE
from beamscout.phy.band import CARRIER_HZ, SAMPLE_RATE_HZ
from beamscout.phy.sweep import Capture
from beamscout.scene.scenario import Elements, Pulses

EXTENSION = {"name": "beamscout", "version": "1.0.0", "optional": False}

#: The largest sweep is 268 MB in the widest sample type.
MAX_BYTES = 300_000_000


class _Header(msgspec.Struct):
    datatype: str = field(name="core:datatype")
    sample_rate: float = field(name="core:sample_rate")
    angles: Annotated[list[float], Meta(min_length=1, max_length=MAX_BEAMS)] = field(
        name="beamscout:beam_angles_deg"
    )
    pulses: Pulses = field(name="beamscout:pulses")
    samples_per_pulse: int = field(name="beamscout:samples_per_pulse")
    pair_interval_s: float = field(name="beamscout:pair_interval_s")
    elements: Elements = field(name="beamscout:elements", default=Capture.elements)
    channels: int = field(name="core:num_channels", default=1)
    extensions: list[dict[str, Any]] = field(name="core:extensions", default_factory=list)


class _Segment(msgspec.Struct):
    carrier_hz: Annotated[float, Meta(ge=5e9, le=1e12)] = field(
        name="core:frequency", default=CARRIER_HZ
    )


def read_capture(path: str | Path) -> Capture:
    """Return the sweep in a SigMF recording: either file of a pair, or an archive."""
    recording = _open(Path(path))
    header = convert(recording.get_global_info(), _Header, str(path))
    segment = convert(next(iter(recording.get_captures()), {}), _Segment, str(path))
    shape = (len(header.angles), header.pulses, SAMPLES_PER_PULSE)
    problem = _problem(header, recording, int(np.prod(shape)))
    if problem:
        raise InputError(f"{path}: {problem}")
    samples = recording.read_samples().reshape(shape)
    angles = np.array(header.angles)
    return Capture(samples, angles, header.pair_interval_s, segment.carrier_hz, header.elements)


def _open(path: Path) -> SigMFFile:
    if path.is_dir():
        raise InputError(f"{path}: this is a folder; give a .sigmf-meta file or a .sigmf archive")
    names = sigmffile.get_sigmf_filenames(path)
    files = [file for file in (path, names["meta_fn"], names["data_fn"]) if file.is_file()]
    if not files:
        raise InputError(f"{path}: no such file; give a .sigmf-meta file or a .sigmf archive")
    if max(file.stat().st_size for file in files) > MAX_BYTES:
        raise InputError(f"{path}: over {MAX_BYTES:,} bytes; cut the recording to one sweep")
    try:
        with warnings.catch_warnings():
            # What it warns of, such as a ragged end, is refused by name below.
            warnings.simplefilter("ignore")
            recording = sigmffile.fromfile(str(path))
    # The library lets the errors of malformed metadata through as they arise.
    except (
        SigMFError,
        OSError,
        EOFError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        tarfile.TarError,
    ) as error:
        raise InputError(
            f"{path}: not a readable SigMF recording ({error}); "
            "check that the metadata and the data are both whole"
        ) from error
    if not isinstance(recording, SigMFFile):
        raise InputError(f"{path}: this is a collection; give one of its recordings")
    return recording


def _problem(header: _Header, recording: SigMFFile, expected: int) -> str | None:
    for extension in header.extensions:
        version = str(extension.get("version", "1"))
        if extension.get("name") == "beamscout" and version.lstrip("v").split(".")[0] != "1":
            return f"core:extensions: beamscout {version} is not known here; upgrade beamscout"
    if not header.datatype.startswith("c"):
        return f"core:datatype: {header.datatype} is real; give complex samples"
    if header.channels != 1:
        return f"core:num_channels: {header.channels}; give one channel"
    if not abs(header.sample_rate / SAMPLE_RATE_HZ - 1) < 1e-4:
        return f"core:sample_rate: {header.sample_rate:g}; resample to {SAMPLE_RATE_HZ:g}"
    if header.samples_per_pulse != SAMPLES_PER_PULSE:
        return f"beamscout:samples_per_pulse: {header.samples_per_pulse}; give {SAMPLES_PER_PULSE}"
    if recording.data_file is None and recording.data_buffer is None:
        return "no samples; put its .sigmf-data file beside it"
    if recording.sample_count != expected:
        return (
            f"the data holds {recording.sample_count:,} samples, but beamscout:beam_angles_deg and "
            f"beamscout:pulses call for {expected:,}; mend those keys or give one whole sweep"
        )
    return None


def write_capture(path: str | Path, capture: Capture) -> Path:
    """Write new files ``PATH.sigmf-meta`` and ``PATH.sigmf-data``, and return the first."""
    names = sigmffile.get_sigmf_filenames(path)
    header = _Header(
        datatype="cf32_le",
        sample_rate=SAMPLE_RATE_HZ,
        angles=np.asarray(capture.beam_angles_deg, float).tolist(),
        pulses=capture.samples.shape[1],
        samples_per_pulse=capture.samples.shape[2],
        pair_interval_s=float(capture.pair_interval_s),
        elements=capture.elements,
        extensions=[EXTENSION],
    )
    for name in (names["meta_fn"], names["data_fn"]):
        if name.exists():
            raise InputError(f"{name}: exists already; choose another name")
    capture.samples.astype("<c8").tofile(names["data_fn"])
    recording = SigMFFile(data_file=names["data_fn"], global_info=msgspec.to_builtins(header))
    recording.add_capture(0, {"core:frequency": capture.carrier_hz})
    recording.tofile(names["meta_fn"])
    return names["meta_fn"]

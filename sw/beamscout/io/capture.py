"""Read a sweep from SigMF, NumPy, MATLAB or bare samples, and write one as SigMF."""

import difflib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta, field
from numpy.typing import ArrayLike
from sigmf import SigMFFile, sigmffile

from beamscout.errors import InputError
from beamscout.io import array_files
from beamscout.io.recordings import Keys, Recording, decode, open_recording
from beamscout.io.samples import AXES, arrange
from beamscout.kernels.spec import MAX_BEAMS, SAMPLES_PER_PULSE
from beamscout.phy.band import CARRIER_HZ, SAMPLE_RATE_HZ
from beamscout.phy.sweep import Capture
from beamscout.scene.scenario import Elements, Pulses
from beamscout.schema import convert

EXTENSION = {"name": "beamscout", "version": "1.0.0", "optional": False}

#: The key for which each of ``read_capture``'s settings stands.
_KEYS = {
    "beam_angles_deg": "beamscout:beam_angles_deg",
    "pair_interval_s": "beamscout:pair_interval_s",
    "pulses": "beamscout:pulses",
    "elements": "beamscout:elements",
    "sample_rate_hz": "core:sample_rate",
    "carrier_hz": "core:frequency",
    "datatype": "core:datatype",
}

_Bytes = Annotated[int, Meta(ge=0)]


class _Header(msgspec.Struct):
    angles: Annotated[list[float], Meta(min_length=1, max_length=MAX_BEAMS)] = field(
        name="beamscout:beam_angles_deg"
    )
    pair_interval_s: float = field(name="beamscout:pair_interval_s")
    pulses: Pulses | None = field(name="beamscout:pulses", default=None)
    samples_per_pulse: int = field(name="beamscout:samples_per_pulse", default=SAMPLES_PER_PULSE)
    elements: Elements = field(name="beamscout:elements", default=Capture.elements)
    datatype: str = field(name="core:datatype", default="")
    sample_rate: float = field(name="core:sample_rate", default=SAMPLE_RATE_HZ)
    carrier_hz: Annotated[float, Meta(ge=5e9, le=1e12)] = field(
        name="core:frequency", default=CARRIER_HZ
    )
    channels: int = field(name="core:num_channels", default=1)
    header_bytes: _Bytes = field(name="core:header_bytes", default=0)
    trailing_bytes: _Bytes = field(name="core:trailing_bytes", default=0)


def read_capture(
    path: str | Path,
    *,
    beam_angles_deg: ArrayLike | None = None,
    pair_interval_s: float | None = None,
    pulses: int | None = None,
    elements: int | None = None,
    sample_rate_hz: float | None = None,
    carrier_hz: float | None = None,
    datatype: str | None = None,
    variable: str | None = None,
    axes: Sequence[str] | None = None,
) -> Capture:
    """Return the sweep in a SigMF recording, an NPY, NPZ or MAT file, or a file of bare samples.

    The settings supply or overrule SigMF's keys. Other files need the first two.

    Args:
        datatype: of bare samples, in SigMF's terms, such as ``"ci16_le"``.
        variable: the array's name, if the file holds several.
        axes: the order of ``"beam"``, ``"pulse"`` and ``"sample"``, if their lengths do not tell.
    """
    path, source = Path(path), str(path)
    if axes and sorted(axes) != sorted(AXES):
        raise InputError(f"{path}: axes: name each of {', '.join(AXES)} once")
    angles = None if beam_angles_deg is None else np.ravel(beam_angles_deg)
    values = (angles, pair_interval_s, pulses, elements, sample_rate_hz, carrier_hz, datatype)
    given = {
        key: np.asarray(value).tolist()
        for key, value in zip(_KEYS.values(), values, strict=True)
        if value is not None
    }
    required = ["beam_angles_deg", "pair_interval_s"]
    if path.suffix.lower() in array_files.SUFFIXES:
        array = array_files.read_array(path, variable)
        header = _header({}, given, required, source)
    else:
        recording = open_recording(path, bare=datatype is not None)
        # Bare samples have no shape, so only the count of pulses can show that some are missing.
        required += ["pulses", "datatype"] + ["sample_rate_hz"] * bool(recording.keys)
        header = _header(_stated(recording, source), given, required, source)
        skip = header.header_bytes, header.trailing_bytes
        array = decode(recording, header.datatype, skip, source)
    return Capture(
        arrange(array, len(header.angles), header.pulses, axes, source),
        np.array(header.angles),
        header.pair_interval_s,
        header.carrier_hz,
        header.elements,
    )


def _stated(recording: Recording, source: str) -> Keys:
    """Return the global keys with the first segment's, if none is a slip for one of ours."""
    extensions = recording.keys.get("core:extensions")
    for extension in extensions if isinstance(extensions, list) else [extensions]:
        if isinstance(extension, dict) and extension.get("name") == "beamscout":
            version = str(extension.get("version", "1"))
            if version.lstrip("v").split(".")[0] != "1":
                raise InputError(
                    f"{source}: core:extensions: beamscout {version} is not known here; "
                    "upgrade beamscout"
                )
    if len({str(s["core:frequency"]) for s in recording.segments if "core:frequency" in s}) > 1:
        raise InputError(f"{source}: core:frequency differs between segments; give one carrier")
    keys = recording.keys | next(iter(recording.segments), {})
    known = _Header.__struct_encode_fields__
    standard = (*SigMFFile.VALID_GLOBAL_KEYS, *SigMFFile.VALID_CAPTURE_KEYS)
    for key in sorted(keys.keys() - known - set(standard)):
        # Other keys are other tools', but a slip in one of ours would leave its default in force.
        ours = key.startswith("beamscout:")
        close = difflib.get_close_matches(key.lower(), known, 1, 0 if ours else 0.9)
        close += [name for name in known if name.endswith(f":{key}")]
        if close and (ours or close[0] not in keys):
            raise InputError(f"{source}: {key}: unknown key; did you mean {close[0]}?")
    return keys


def _header(stated: Keys, given: Keys, required: list[str], source: str) -> _Header:
    """Return the file's keys under the caller's. An error names whichever is at fault."""
    try:
        return _checked(stated | given, required, source)
    except InputError as error:
        message = str(error)
        for name, key in _KEYS.items():
            if key in given:
                message = message.replace(f": {key}", f": --{name.replace('_', '-')}")
        raise InputError(message) from error


def _checked(keys: Keys, required: list[str], source: str) -> _Header:
    for name in required:
        if keys.get(_KEYS[name]) is None:
            raise InputError(
                f"{source}: {_KEYS[name]} is not stated; give --{name.replace('_', '-')}"
            )
    header = convert(keys, _Header, source, strict=False)
    # Beams this close together are the same beam, unless the array has hundreds of elements.
    in_radians = len(header.angles) >= 8 and max(map(abs, header.angles)) < 1.58
    if in_radians and header.elements <= 128:
        problem = "beamscout:beam_angles_deg: all lie within 1.6 of 0, as radians do; give degrees"
    elif header.channels != 1:
        problem = f"core:num_channels: {header.channels}; give one channel"
    elif not abs(header.sample_rate / SAMPLE_RATE_HZ - 1) < 1e-4:
        problem = f"core:sample_rate: {header.sample_rate:g} Hz; resample to {SAMPLE_RATE_HZ:g}"
    elif header.samples_per_pulse != SAMPLES_PER_PULSE:
        problem = (
            f"beamscout:samples_per_pulse: {header.samples_per_pulse}; give {SAMPLES_PER_PULSE}"
        )
    else:
        return header
    raise InputError(f"{source}: {problem}")


def write_capture(path: str | Path, capture: Capture) -> Path:
    """Write new files ``PATH.sigmf-meta`` and ``PATH.sigmf-data``, and return the first."""
    names = sigmffile.get_sigmf_filenames(path)
    keys = {
        "core:datatype": "cf32_le",
        "core:sample_rate": SAMPLE_RATE_HZ,
        "core:extensions": [EXTENSION],
        "beamscout:beam_angles_deg": np.asarray(capture.beam_angles_deg, float).tolist(),
        "beamscout:pulses": capture.samples.shape[1],
        "beamscout:samples_per_pulse": capture.samples.shape[2],
        "beamscout:pair_interval_s": float(capture.pair_interval_s),
        "beamscout:elements": int(capture.elements),
    }
    for name in (names["meta_fn"], names["data_fn"]):
        if name.exists():
            raise InputError(f"{name}: exists already; choose another name")
    capture.samples.astype("<c8").tofile(names["data_fn"])
    recording = SigMFFile(data_file=names["data_fn"], global_info=keys)
    recording.add_capture(0, {"core:frequency": capture.carrier_hz})
    recording.tofile(names["meta_fn"])
    return names["meta_fn"]

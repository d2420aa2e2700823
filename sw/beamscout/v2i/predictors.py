"""Score the unit's 64 beams from a car's radar covariance, with NumPy alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter1d

from beamscout.arraytypes import Complexes, Floats, Ints
from beamscout.errors import InputError
from beamscout.v2i import features
from beamscout.v2i.beams import beam_power, codebook
from beamscout.v2i.files import SHIPPED, checked, read_archive, write_archive
from beamscout.v2i.networks import NETWORKS, Layers, as_complex

PAPER_NETWORKS = ("aps", "eigenvector", "covariance")
PREDICTORS = ("radar", "smoothed", *PAPER_NETWORKS, "scout")


@dataclass(frozen=True)
class Weights:
    """Each network's layers, and the standard deviation in beams of ``smoothed``'s kernel."""

    layers: Mapping[str, Layers]
    smoothing: float


def read_weights(path: str | Path | None = None) -> Weights:
    """Return the weights in a file that ``train`` wrote, or the shipped ones."""
    path = SHIPPED / "weights.npz" if path is None else Path(path)
    arrays = read_archive(path)
    if "smoothing" not in arrays or not checked(path, arrays, "smoothing", ()) > 0:
        raise InputError(f"{path}: these are not weights; make them with beamscout v2i train")
    layers = {
        name: [
            (
                checked(path, arrays, f"{name}.{depth}.matrix", shape).astype(np.float32),
                checked(path, arrays, f"{name}.{depth}.bias", shape[1:]).astype(np.float32),
            )
            for depth, shape in enumerate(network.shapes)
        ]
        for name, network in NETWORKS.items()
    }
    return Weights(layers, float(arrays["smoothing"]))


def write_weights(path: Path, weights: Weights) -> None:
    """Store weights in half precision."""
    arrays = {
        f"{name}.{depth}.{part}": values.astype(np.float16)
        for name, layers in weights.layers.items()
        for depth, layer in enumerate(layers)
        for part, values in zip(("matrix", "bias"), layer, strict=True)
    }
    write_archive(path, {"smoothing": weights.smoothing, **arrays})


def smooth(spectrum: Floats, beams: float) -> Floats:
    return gaussian_filter1d(spectrum, beams, axis=-1, mode="wrap")


def score_beams(covariance: Complexes, weights: Weights) -> dict[str, Floats]:
    """Return each predictor's scores, ``(cars, 64)``, for covariances ``(cars, 64, 64)``.

    A search tries the beams that score highest.
    """
    views, outputs = features.describe(covariance), {}
    for name, network in NETWORKS.items():
        x = network.encode(views[name]).astype(np.float32)
        outputs[name] = network.forward(np, weights.layers[name], x, lambda kept: kept)
    return {
        "radar": beam_power(covariance, codebook()),
        "smoothed": smooth(views["aps"], weights.smoothing),
        "aps": outputs["aps"],
        "eigenvector": np.abs(as_complex(outputs["eigenvector"]) @ codebook().conj()) ** 2,
        "covariance": beam_power(features.toeplitz(as_complex(outputs["covariance"])), codebook()),
        "scout": outputs["scout"],
    }


def shortlist(scores: Floats) -> Ints:
    """Return the beams in the order that a search would try them."""
    return np.argsort(-scores, axis=-1, kind="stable")

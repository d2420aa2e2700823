"""The paper's three networks and ``scout``.

Each is written once, in the operations that NumPy and PyTorch share: ``xp`` is either module.
A layer is a matrix and a bias. A convolution's matrix has a block of rows for each tap.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from beamscout.arraytypes import Complexes, Floats
from beamscout.v2i.features import OVERSAMPLING, N

Layers = Sequence[tuple[Any, Any]]


@dataclass(frozen=True)
class Network:
    """``encode`` turns a view from ``features.describe`` into the real array ``forward`` takes.

    ``forward(xp, layers, x, dropout)`` returns a row for each car. ``shapes`` are its matrices'.
    """

    shapes: tuple[tuple[int, int], ...]
    encode: Callable[[Any], Floats]
    forward: Callable[[Any, Layers, Any, Callable[[Any], Any]], Any]


def _dense(layer: tuple[Any, Any], x: Any) -> Any:
    return x @ layer[0] + layer[1]


def _leaky(xp: Any, x: Any) -> Any:
    return np.maximum(x, 0.1 * x) if xp is np else xp.nn.functional.leaky_relu(x, 0.1)


def _convolve(xp: Any, layer: tuple[Any, Any], x: Any, dilation: int = 1) -> Any:
    """Convolve ``(cars, beams, channels)`` round the circle of beams."""
    reach = len(layer[0]) // x.shape[-1] // 2
    taps = [xp.roll(x, dilation * shift, 1) for shift in range(-reach, reach + 1)]
    return _dense(layer, xp.concatenate(taps, axis=-1))


def _aps(xp: Any, layers: Layers, x: Any, dropout: Any) -> Any:
    for layer in layers[:-1]:
        x = _leaky(xp, _convolve(xp, layer, x))
    return _convolve(xp, layers[-1], x)[..., 0]


def _eigenvector(xp: Any, layers: Layers, x: Any, dropout: Any) -> Any:
    for depth, layer in enumerate(layers, start=1):
        x = _leaky(xp, _dense(layer, x))
        x = dropout(x) if depth == 3 else x
    return x / xp.sqrt((x * x).sum(-1))[:, None]


def _covariance(xp: Any, layers: Layers, x: Any, dropout: Any) -> Any:
    for layer in layers:
        x = xp.tanh(_dense(layer, x))
    return x


# Together these reach round the whole circle, so a reflection can vote for a distant beam.
_DILATIONS = (1, 2, 4, 8, 1)
_WIDTH = 32


def _scout(xp: Any, layers: Layers, x: Any, dropout: Any) -> Any:
    x = _leaky(xp, _convolve(xp, layers[0], x))
    for layer, dilation in zip(layers[1:-1], _DILATIONS, strict=True):
        x = x + _leaky(xp, _convolve(xp, layer, x, dilation))
    return _dense(layers[-1], x)[..., 0]


def _by_beam(spectra: Floats) -> Floats:
    """Give each beam the fine spectra round it and its own direction.

    The offset between a car's radars and its arrays depends on where along the street it is.
    """
    nearby = np.roll(spectra, OVERSAMPLING // 2, axis=1).reshape(len(spectra), N, -1)
    cosine = 2 * np.fft.fftfreq(N)
    place = np.stack([cosine, np.abs(cosine), np.sqrt(1 - cosine**2)], axis=-1)
    return np.concatenate([nearby, np.broadcast_to(place, (len(spectra), N, 3))], axis=-1)


def as_real(vector: Complexes) -> Floats:
    return np.concatenate([vector.real, vector.imag], axis=-1)


def as_complex(halves: Any) -> Any:
    return halves[:, :N] + 1j * halves[:, N:]


NETWORKS = {
    "aps": Network(((7, 32), (7 * 32, 64), (7 * 64, 32), (7 * 32, 1)), np.atleast_3d, _aps),
    "eigenvector": Network(
        ((128, 128), (128, 256), (256, 512), (512, 256), (256, 128)),
        lambda vector: np.concatenate([np.abs(vector), np.angle(vector)], axis=-1),
        _eigenvector,
    ),
    "covariance": Network(((128, 128), (128, 256), (256, 256), (256, 128)), as_real, _covariance),
    "scout": Network(
        (
            (3 * (4 * OVERSAMPLING + 3), _WIDTH),
            *[(5 * _WIDTH, _WIDTH)] * len(_DILATIONS),
            (_WIDTH, 1),
        ),
        _by_beam,
        _scout,
    ),
}

"""Train every predictor on a set of streets."""

import itertools
from pathlib import Path
from typing import Any

import numpy as np

from beamscout.errors import BackendError, InputError
from beamscout.folders import prepare_folder
from beamscout.runs import Progress, silent
from beamscout.v2i.examples import Examples, make_examples
from beamscout.v2i.files import read_streets
from beamscout.v2i.link import SEARCHES
from beamscout.v2i.networks import NETWORKS
from beamscout.v2i.predictors import Weights, shortlist, smooth, write_weights

#: Whole streets are held out, since the cars of one street share its walls and its trucks.
VALIDATION_SHARE = 0.2
#: The most for each network. An epoch of a convolutional one costs several of a dense one.
EPOCHS = {"aps": 30, "eigenvector": 150, "covariance": 150, "scout": 30}
_SMOOTHINGS = (0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0)


def train(
    streets: str | Path,
    weights: str | Path,
    epochs: int | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Write new ``weights``, and return the split and each network's validation losses.

    Args:
        streets: a file or a folder, as ``read_streets`` takes.
        epochs: the most for any network, in place of ``EPOCHS``. A stalled one stops sooner.
    """
    weights = Path(weights)
    if weights.exists():
        raise InputError(f"{weights}: it is already there; choose another name, or remove it")
    if epochs is not None and epochs < 1:
        raise InputError(f"epochs is {epochs}; give 1 or more")
    every = read_streets(streets)
    if len(every) < 2:
        raise InputError(f"{streets}: one street cannot both train and validate; give more")
    try:
        from beamscout.v2i.fitting import fit
    except ImportError as error:
        raise BackendError("training needs PyTorch; run pip install 'beamscout[train]'") from error
    prepare_folder(weights.parent)
    most = {name: epochs or EPOCHS[name] for name in NETWORKS}
    steps, total = itertools.count(1), len(every) + sum(most.values())

    def step() -> None:
        progress(next(steps), total)

    rng = np.random.default_rng(seed)
    held = max(1, round(VALIDATION_SHARE * len(every)))
    split = [np.sort(part) for part in np.split(rng.permutation(len(every)), [held])]
    validation, training = (make_examples([every[i] for i in part], rng, step) for part in split)
    if not (len(training.views["aps"]) and len(validation.views["aps"])):
        raise InputError(f"{streets}: too few cars have both a link and a radar signal; give more")
    fitted = {
        name: fit(name, training, validation, most[name], int(rng.integers(2**63)), step)
        for name in NETWORKS
    }
    smoothing = _best_smoothing(training)
    write_weights(weights, Weights({name: fitted[name][0] for name in fitted}, smoothing))
    return {
        "training_streets": len(every) - held,
        "validation_streets": held,
        "smoothing_beams": smoothing,
        "validation_loss": {name: fitted[name][1] for name in fitted},
    }


def _best_smoothing(examples: Examples) -> float:
    """Return the width that most often has the best beam in the narrow and the wide search."""
    best = examples.targets["scout"].argmax(axis=1)[:, None]

    def hits(beams: float) -> int:
        found = shortlist(smooth(examples.views["aps"], beams)) == best
        return found[:, : SEARCHES["narrow"]].sum() + found[:, : SEARCHES["wide"]].sum()

    return max(_SMOOTHINGS, key=hits)

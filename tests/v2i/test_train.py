import json

import numpy as np
import pytest

from beamscout.cli import main
from beamscout.v2i import features
from beamscout.v2i.evaluate import Settings, evaluate
from beamscout.v2i.files import SHIPPED
from beamscout.v2i.networks import NETWORKS
from beamscout.v2i.predictors import read_weights


@pytest.fixture(scope="module")
def torch(extra):
    return extra("torch")


def test_brief_training_lowers_every_loss_and_its_weights_evaluate(torch, tmp_path, capsys):
    weights = tmp_path / "weights.npz"
    arguments = [str(SHIPPED), "--weights", str(weights), "--epochs", "12", "--json"]
    assert main(["v2i", "train", *arguments]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert (summary["training_streets"], summary["validation_streets"]) == (64, 16)
    for losses in summary["validation_loss"].values():
        assert min(losses) < losses[0]
    rows = evaluate(Settings(weights=weights, limit=20, front_end="shortcut"))
    # Chance is 12 in 64.
    assert np.mean([row["scout_rank"] <= 12 for row in rows]) > 0.6


@pytest.mark.parametrize("name", NETWORKS)
def test_numpy_and_pytorch_give_the_same_outputs(torch, rng, name):
    network, layers = NETWORKS[name], read_weights().layers[name]
    snapshots = rng.normal(size=(3, 64, 4)) + 1j * rng.normal(size=(3, 64, 4))
    view = features.describe(snapshots @ snapshots.conj().swapaxes(1, 2))[name]
    x = network.encode(view).astype(np.float32)
    tensors = [tuple(map(torch.tensor, layer)) for layer in layers]
    expected = network.forward(torch, tensors, torch.tensor(x), lambda kept: kept).numpy()
    np.testing.assert_allclose(
        network.forward(np, layers, x, lambda kept: kept), expected, atol=1e-3
    )


def test_the_covariance_loss_takes_the_spectrum_of_the_toeplitz_matrix(torch, rng):
    from beamscout.v2i.fitting import toeplitz_spectrum

    column = rng.normal(size=(2, 64)) + 1j * rng.normal(size=(2, 64))
    expected = features.angular_spectrum(features.toeplitz(column))
    np.testing.assert_allclose(toeplitz_spectrum(torch.tensor(column)), expected, atol=1e-3)

"""The jobs that ``benchmarks.speed`` times. To time another, add a row to ``JOBS``.

A job takes a folder of inputs, a scale of 1 or 10, and a back end. It returns the command's
arguments, and a function that does the same work. The functions import what they need, so that the
process that starts them stays small: a child's peak memory starts at its parent's.
"""

import json
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

SCALES = (1, 10)
KERNELS = ("fixed", "float", "hls", "rtl", "board")


@dataclass(frozen=True)
class Job:
    name: str
    size: str
    make: Callable
    backends: tuple = (None,)


def write_inputs(folder):
    """Write a capture, a trace and a study at each scale."""
    import numpy as np
    from msgspec.structs import replace

    from beamscout.align.trial import Trial
    from beamscout.io.capture import write_capture
    from beamscout.io.scenario import load_scenario
    from beamscout.radar.converter import digitise

    street = load_scenario("street")
    for scale, beams, pulses in ((1, 41, 20), (10, 256, 32)):
        codebook, radar = (
            replace(street.codebook, beams=beams),
            replace(street.radar, pulses=pulses),
        )
        capture = Trial(replace(street, codebook=codebook, radar=radar), seed=7).capture()
        meta = write_capture(folder / f"sweep{scale}", capture)
        # As a board records it: 16-bit integers, and no checksum, which the yardstick would skip.
        digitise(capture.samples)[0].astype("<i2").tofile(meta.with_suffix(".sigmf-data"))
        content = json.loads(meta.read_text())
        content["global"]["core:datatype"] = "ci16_le"
        del content["global"]["core:sha512"]
        meta.write_text(json.dumps(content))

        rng, rows = np.random.default_rng(7), 100 * scale
        best = 32 + 20 * np.sin(np.arange(rows) / 40)[:, None]
        power_db = np.maximum(-((np.arange(64) - best) ** 2), -20) + rng.normal(0, 1, (rows, 64))
        np.savetxt(folder / f"trace{scale}.csv", power_db, "%.2f", ",")

        (folder / f"study{scale}.toml").write_text(
            f'scenario = "street"\npolicies = ["ucb", "ucb-isac"]\nseeds = {scale}\n'
            "[grid]\nlink.snr_db = [-10, 0]\n"
        )


def sense(folder, scale, backend):
    path = folder / f"sweep{scale}.sigmf-meta"

    def function():
        from beamscout.io.capture import read_capture
        from beamscout.radar import sense

        return sense(read_capture(path), backend)

    return ["sense", path, "--backend", backend], function


def align(policy, folder, scale, backend):
    def function():
        from beamscout.align import simulate
        from beamscout.io.scenario import load_scenario

        return simulate(load_scenario("street"), [policy], backend, trials=scale)

    return [
        "align",
        "street",
        "--policy",
        policy,
        "--trials",
        scale,
        "--backend",
        backend,
    ], function


def replay(policy, folder, scale, backend):
    path = folder / f"trace{scale}.csv"

    def function():
        from beamscout.align.replay import replay
        from beamscout.io.trace import read_traces

        return replay(read_traces([path]), [policy], backend=backend)

    return ["replay", path, "--policy", policy, "--backend", backend], function


def network(folder, scale, backend):
    def function():
        from beamscout.network import simulate

        return simulate(policies=["scout"], trials=20 * scale)

    return ["network", "--policy", "scout", "--trials", 20 * scale], function


def v2i(folder, scale, backend):
    def function():
        from beamscout.v2i.evaluate import Settings, evaluate

        return evaluate(Settings(limit=scale))

    return ["v2i", "evaluate", "--limit", scale], function


def sweep(folder, scale, backend):
    path = folder / f"study{scale}.toml"

    def function():
        from beamscout.study import sweep

        # A folder that holds these trials already would resume, and run nothing.
        return sweep(path, Path(tempfile.mkdtemp(dir=folder)), workers=1)

    return ["sweep", path, "--workers", 1, "--out", tempfile.mkdtemp(dir=folder)], function


JOBS = (
    Job("sense", "41 beams of 20 pulses", sense, KERNELS),
    Job("align ucb", "2,000 slots", partial(align, "ucb"), KERNELS),
    Job("align scout", "2,000 slots", partial(align, "scout"), ("fixed",)),
    Job("replay ucb", "2,500 slots, 64 beams", partial(replay, "ucb"), KERNELS),
    Job("replay scout", "2,500 slots, 64 beams", partial(replay, "scout"), ("fixed",)),
    Job("network scout", "20 layouts", network),
    Job("v2i evaluate", "1 street", v2i),
    Job("sweep", "4 trials", sweep),
)

"""The yardstick for ``align``: SMPyBandits' bare UCB on 41 arms. It prints its slots a second.

It runs in ``.venv-smpybandits``. The rewards are drawn beforehand, so only the policy is timed.
"""

import sys
import time
from importlib.util import find_spec
from pathlib import Path

import numpy as np

ARMS, SLOTS, TRIALS = 41, 2000, 10


def main():
    # Each policy also works as a plain module, without the package's plotting imports.
    sys.path.insert(0, str(Path(find_spec("SMPyBandits").origin).parent / "Policies"))
    from UCB import UCB

    rng = np.random.default_rng(0)
    rewards = (rng.random(ARMS) * rng.uniform(0.8, 1, (SLOTS, ARMS))).tolist()
    times = []
    for _ in range(TRIALS):
        start = time.process_time()
        policy = UCB(ARMS)
        policy.startGame()
        for row in rewards:
            arm = policy.choice()
            policy.getReward(arm, row[arm])
        times.append(time.process_time() - start)
    print(SLOTS / np.median(times))


if __name__ == "__main__":
    main()

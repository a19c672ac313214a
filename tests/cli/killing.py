"""Kills runs at random moments, and resumes them.

As a script it does so many times over: python3 killing.py KILLS [BACKEND...]
"""

import random
import signal
import subprocess
import sys
import tempfile
import time

from harness import DOUBLE_WELL, FIVE_BASINS, PATIENCE, Duffing, Result, assert_same_bits

# Each takes some tenths of a second. The variables cut it into many tiles and checkpoints, and
# change from one attempt to the next, as they would with the backend.
SWEEPS = [
    "--omega 0.5:3:200 --periods 600",
    "--omega 1 --x0 1,8.0,20 --periods 1500 --steps auto",
    f"{DOUBLE_WELL} --gamma 0.2:0.5:6 --x0=-1.0,1 --continue gamma --periods 300",
    f"{FIVE_BASINS} --x0 -1:1:12 --v0 -0.5:1:12 --transient 400 --periods 200",
    f"{DOUBLE_WELL} --gamma 0.3 --noise 0.01 --ensemble 40 --spread 0.1 --periods 300",
    "--omega 0.5:3:200 --periods 1000 --method split6 --precision single",
    f"{DOUBLE_WELL} --phase 0:1:20 --gamma 0.2:0.5:200 --continue gamma --transient 0 --periods 60",
    f"{DOUBLE_WELL} --gamma 0.1:0.4:60 --x0 -1:1:4 --periods 100",
    "--omega 0.5:2.5:16 --gamma 0:10:32 --delta 0.1 --settle on",
    "--omega 1 --delta 0.05 --gamma 5:9:48 --periods 3000 --target-error 0.006",
]
CUTS = [{}, {"DUFFING_TILE": 16}, {"DUFFING_LEG": 301}, {"DUFFING_TILE": 24, "DUFFING_LEG": 97}]


def kill_until_done(folder, line, backends, chance, most_kills):
    """Returns the kills that hit a run, once the result has been found to be right."""
    duffing = Duffing(folder)
    began = time.monotonic()
    unbroken = duffing.run(line)
    length = time.monotonic() - began
    kills = 0
    while True:
        duffing.backend = chance.choice(backends)
        process = duffing.start(f"{line} --output broken.h5 --resume", **chance.choice(CUTS))
        wait = chance.uniform(0, length + (0.4 if duffing.backend == "gpu" else 0))
        try:
            process.wait(wait if kills < most_kills else PATIENCE)
        except subprocess.TimeoutExpired:
            process.send_signal(chance.choice([signal.SIGKILL] * 4 + [signal.SIGTERM]))
        _, errors = process.communicate(timeout=PATIENCE)
        if process.returncode == 0:
            break
        assert process.returncode in (-signal.SIGKILL, -signal.SIGTERM, 130), errors
        kills += 1
        if duffing.files() == ["broken.h5", unbroken.path.name]:
            break
    assert_same_bits(Result(duffing.folder / "broken.h5"), unbroken)
    assert duffing.files() == ["broken.h5", unbroken.path.name]
    return kills


def main(wanted, backends):
    chance, kills, runs = random.Random(1), 0, 0
    while kills < wanted:
        with tempfile.TemporaryDirectory() as folder:
            kills += kill_until_done(folder, SWEEPS[runs % len(SWEEPS)], backends, chance, 6)
        runs += 1
    print(f"{kills} kills in {runs} runs, each of which ended with the bits of an unbroken run")


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:] or ["cpu"])

"""Every agent against the same agent of an earlier commit, on one core, with measures.

Give the commit, and then words from the rows that you want. The two take turns, in two processes.
"""

import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from timing import print_table, use_cores

use_cores(1)

ROOT = Path(__file__).parent.parent
SERVER = """
import sys, time
sys.path[:0] = sys.argv[1:]
import gymnasium, rlteach as rl
from rlteach import *
from rlteach.worlds import *
from random_worlds import open_field, random_grid
def plane(square): return [1, square[0] / 30, square[1] / 30]
for line in sys.stdin:
    job = eval(line)
    started = time.perf_counter()
    moves = rl.run(*job).steps
    print((time.perf_counter() - started) / moves, flush=True)
"""
Q_LEARNING = "QLearning(decay(60), 2, 50, 0.1, 0)"
TABULAR = [
    *("LMS()", "TD(decay(10))", "TD(decay(10, 0.2), 0.8)", "ADP()", "ADP(sweeps=1)"),
    *(
        "ActiveADP(2, 20)",
        "ActiveTD(r_plus=2)",
        "QLearning(r_plus=2, replays=5)",
        "SARSA(r_plus=2)",
    ),
    *("Stones()", "PolicyOnly(0.1)", "ReinforcementComparison(0.1)", "AdaptiveCritic(0.1)"),
]
SHARED = [f"{kind}(features=plane)" for kind in ("LMS", "TD", "QLearning")]
SHARED.append("TD(features=Net(plane))")
TAXI = 'from_gymnasium(gymnasium.make("Taxi-v4"))'
JOBS = [
    *(
        (world, Q_LEARNING, 1000, 100)
        for world in ("active_4x3()", "random_grid(1)", "random_grid(2)")
    ),
    *(("random_grid(3)", agent, 1000, 100) for agent in TABULAR + SHARED),
    *(("passive_4x3()", agent, 1000, 100) for agent in TABULAR[:5]),
    *((TAXI, agent, 300, 4) for agent in TABULAR),
    *(("open_field(30)", agent, 100, 2) for agent in TABULAR + SHARED),
    ("cart_pole()", "QLearning(0.1, 0, 0, 0, 0)", 500, 10),
    ("jackpot(True)", "Stones()", 200, 100),
    ("random_walk(5)", "TD(0.1)", 10, 100),
]


def server(folder):
    command = [sys.executable, "-c", SERVER, folder, ROOT / "tests"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    return subprocess.Popen(command, text=True, bufsize=1, **pipes)


def ask(process, job):
    print(", ".join(map(str, job)), file=process.stdin)
    return 1e9 * float(process.stdout.readline())


def rows(old, new, words):
    for job in JOBS:
        if all(word in str(job) for word in words):
            times = [[ask(process, job) for process in (old, new)] for _ in range(6)]
            before, now = map(min, zip(*times[1:], strict=True))
            yield before / now, [f"`{job[1]}`", f"`{job[0]}`", f"{now:.1f}", f"{before:.1f}"]


def main(commit="9791ca2", *words):
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "archive", "-o", f"{folder}/old.tar", commit], cwd=ROOT, check=True)
        with tarfile.open(f"{folder}/old.tar") as archive:
            archive.extractall(folder, filter="data")
        with server(folder) as old, server(ROOT) as new:
            found = sorted(rows(old, new, words))
    print_table(
        f"Against {commit}, worst first",
        ["times as fast", "agent", "world", "ns a move", "before"],
        [[f"{ratio:.2f}", *row] for ratio, row in found],
    )


main(*sys.argv[1:])

"""What the benchmarks share: one core, and a clock."""

import itertools
import os
import sys
import time
from pathlib import Path

sys.path += [str(Path(__file__).parent.parent / folder) for folder in ("tests", "tools")]


def use_cores(count):
    """Call this before importing numba, numpy or JAX, which count the cores when they load."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:count])
    os.environ["NUMBA_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = str(count)


def seconds(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def best_of(action, repeats=5):
    """The shortest of several times, after one call to warm up."""
    action()
    return min(seconds(action) for _ in range(repeats))


def print_table(heading, columns, rows):
    print(f"\n### {heading}\n")
    for row in itertools.chain([columns, ["---"] * len(columns)], rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)

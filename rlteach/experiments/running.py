"""Many independent runs of one agent."""

import copy
import hashlib
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from rlteach import checks
from rlteach.agents.parts.features import Features
from rlteach.agents.parts.inputs import Tabulated, inputs_for
from rlteach.engine.threads import default_threads
from rlteach.engine.trial import Trial
from rlteach.exact import solve
from rlteach.experiments import watching
from rlteach.experiments.job import Job
from rlteach.experiments.measures import choose_checkpoints
from rlteach.experiments.result import Result
from rlteach.experiments.setup import set_up
from rlteach.own_code import Own
from rlteach.rng import seeds
from rlteach.worlds.world import World


def run(
    world: World,
    learner: Any,
    epochs: int = 1000,
    runs: int | None = None,
    seed: int = 0,
    *,
    checkpoints: int | Iterable[int] | None = None,
    history: bool = False,
    max_moves: int | None = None,
    threads: int | None = None,
) -> Result:
    """Let `runs` fresh copies of an agent each live through `epochs` episodes, and measure them.

    There are 100 runs by default, or 5 if they have to be played in plain Python.
    `checkpoints` is a list of epochs at which to measure, or a number of evenly spaced ones.
    `history` keeps the estimates at every checkpoint. An episode is cut after `max_moves`.
    """
    epochs = checks.whole("epochs", epochs, 1, 10**9)
    runs = None if runs is None else checks.whole("runs", runs, 1, 10**7)
    seed, history = checks.seed(seed), checks.flag("history", history)
    threads = checks.whole("threads", default_threads() if threads is None else threads, 1, 64)
    trial = set_up(world, learner, max_moves)
    trial.keeps_history = history
    trial.agent = copy.copy(learner)  # so that the result keeps today's settings
    if world.has_model and np.isinf(solve(world).start_utility):
        raise ValueError(
            f"world must have a finite utility at its start, but in {world.name} an episode may "
            "go on for ever at a cost: give it a sure way to end, or set gamma below 1"
        )
    stops = choose_checkpoints(trial.world, epochs, checkpoints)
    job = Job(
        trial, stops, runs, seed, history, threads, shown_best=world.passive < trial.world.passive
    )
    if (watcher := watching.current.get()) is None:
        result = job.result()
        print(result.printed, end="")
        return result
    if (settings := _settings(trial, seed)) is None:
        result = job.result()
    else:
        key = world, settings, stops.tobytes(), runs, seed, history, trial.task.max_moves
        result = watching.remember(key, job.result)
    watcher.results.append(result)
    return result


def _settings(trial: Trial, seed: int) -> Hashable:
    """All that one of our agents depends on. A student's code may depend on anything, so a result
    that it had a part in is not remembered. Features are known by their values."""
    agent = trial.agent
    if (
        trial.played
        or not trial.agent_is_ours
        or any(isinstance(x, Own) for x in vars(agent).values())
    ):
        return None
    settings = dict(vars(agent))
    if isinstance(features := settings.pop("features", None), Features):
        with trial.isolated():
            trial.seed_start(seeds(seed, 1)[0])
            x = inputs_for(features, trial.task)
        if not isinstance(x, Tabulated):
            return None
        values = b"".join(part.tobytes() for part in (x.first, x.index, x.value, x.taught))
        settings["features"] = (
            repr(features),
            features.hidden,
            x.size,
            hashlib.sha256(values).digest(),
        )
    return type(agent), *settings.items()

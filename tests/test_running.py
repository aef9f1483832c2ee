import _thread
import csv
import io
import os
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest
from random_worlds import open_field

import rlteach as rl

PASSIVE, ACTIVE = rl.worlds.passive_4x3(), rl.worlds.active_4x3()
LEARNERS = [rl.LMS(), rl.TD(lam=0.5), rl.ADP(), rl.ActiveADP(), rl.QLearning(), rl.SARSA()]
LEARNERS.append(rl.TD(features=rl.Net(lambda square: square)))


@pytest.mark.parametrize("learner", LEARNERS, ids=repr)
def test_a_run_depends_on_the_seed_and_its_number_alone(learner):
    def estimates(**options):
        return rl.run(ACTIVE, learner, 50, **options).estimates

    usual = estimates(runs=7, threads=1)
    assert np.array_equal(usual, estimates(runs=7, threads=3))
    assert np.array_equal(usual, estimates(runs=7, checkpoints=1))
    assert np.array_equal(usual[:2], estimates(runs=2))
    assert not np.array_equal(usual, estimates(runs=7, seed=1))
    assert not np.array_equal(usual[0], usual[1])


def test_passive_learners_see_the_same_episodes():
    lms, td, adp = (rl.run(PASSIVE, learner, runs=200) for learner in LEARNERS[:3])
    assert np.array_equal(lms.moves, td.moves) and np.array_equal(lms.returns, adp.returns)
    assert lms.steps / 200_000 == pytest.approx(17.519, abs=0.15)


@pytest.mark.parametrize("epochs", [1, 7, 1234, 100_000])
def test_checkpoints_rise_to_the_last_epoch(epochs):
    result = rl.run(PASSIVE, rl.TD(), epochs, runs=3)
    assert result.epochs[-1] == epochs and (np.diff(result.epochs) > 0).all()
    assert result.rms.shape == result.policy_loss.shape == result.returns.shape
    assert result.rms.shape == (3, len(result.epochs)) and len(result.epochs) <= 250


def test_rms_leaves_out_exits_and_squares_that_cannot_be_reached():
    world = rl.worlds.grid(". # S . +1", passive=True)
    result, exact = rl.run(world, rl.TD(), 3, runs=1), rl.solve(world).U
    errors = [result.U[square][0] - exact[square] for square in [(3, 1), (4, 1)]]
    assert result.rms[0, -1] == pytest.approx(np.sqrt(np.mean(np.square(errors))))


def test_the_spread_survives_an_infinite_loss():
    assert rl.spread(np.array([0, 1, np.inf])).tolist() == [0, 1, np.inf]


@pytest.mark.parametrize("name", ["=1+1", "+A1", "-1", "@SUM(A1)"])
def test_a_name_stays_text_in_a_spreadsheet(name):
    assert rl.run(PASSIVE, rl.TD(name=name), 1, runs=1).table()[0]["learner"] == f"'{name}"


def test_the_table_suits_pandas_and_csv():
    result = rl.run(ACTIVE, rl.QLearning(), 30, runs=4)
    rows, file = result.table(), io.StringIO()
    writer = csv.DictWriter(file, rows[0])
    writer.writeheader()
    writer.writerows(rows)
    for frame in pd.DataFrame(rows), pd.read_csv(io.StringIO(file.getvalue())):
        losses = frame.pivot(index="run", columns="epoch", values="policy_loss")
        assert losses.to_numpy() == pytest.approx(result.policy_loss)


def test_a_100_by_100_grid_runs():
    result = rl.run(open_field(100), rl.LMS(), 50, runs=2)
    exact = rl.solve(open_field(100)).start_utility
    assert result.U[(1, 100)] == pytest.approx(exact, abs=0.03)


@pytest.mark.parametrize(
    "options", [{"runs": 10**7}, {"runs": 1000, "history": True, "checkpoints": 250}]
)
def test_too_much_memory_is_refused_before_it_starts(options):
    with pytest.raises(ValueError, match="MB of memory, and the limit is 500 MB"):
        rl.run(open_field(30), rl.TD(), **options)


def test_a_long_run_shows_progress_and_stops_on_an_interrupt(capsys):
    before = rl.run(PASSIVE, rl.TD(), 10).rms
    threading.Timer(2.5, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        rl.run(PASSIVE, rl.TD(), 10**9)
    assert "left" in capsys.readouterr().err
    for thread in threading.enumerate():
        if thread.name.startswith("ThreadPoolExecutor"):
            thread.join(30)
            assert not thread.is_alive()
    assert np.array_equal(rl.run(PASSIVE, rl.TD(), 10).rms, before)


def test_two_processes_can_share_a_cold_cache(tmp_path):
    code = "import rlteach as rl; print(rl.run(rl.worlds.passive_4x3(), rl.TD()).median())"
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}

    def start():
        return subprocess.Popen([sys.executable, "-c", code], env=env, stdout=subprocess.PIPE)

    outputs = [process.communicate()[0] for process in (start(), start())]
    written = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.nb?")}
    outputs.append(start().communicate()[0])
    assert set(map(float, outputs)) == {rl.run(PASSIVE, rl.TD()).median()}
    assert written and written == {p: p.stat().st_mtime_ns for p in tmp_path.rglob("*.nb?")}


@pytest.mark.parametrize("damage", ["emptied", "garbled", "blocked"])
def test_a_damaged_cache_costs_only_a_recompile(damage, tmp_path):
    code = "import rlteach as rl; print(rl.solve(rl.worlds.random_walk()).start_utility)"

    def answer():
        env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        return float(subprocess.check_output([sys.executable, "-c", code], env=env))

    answer()
    files = list(tmp_path.rglob("*.nb?"))
    for file in files:
        file.write_bytes(b"" if damage == "emptied" else file.read_bytes()[:50] + b"?")
        if damage == "blocked":
            file.unlink()
            file.mkdir()
    assert files and answer() == answer() == pytest.approx(0.5)

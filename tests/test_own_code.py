import _thread
import importlib
import os
import pickle
import random
import subprocess
import sys
import threading
import time
import traceback
from functools import partial

import numpy as np
import pytest
from lessons import run_cells

import rlteach as rl

PASSIVE, ACTIVE = rl.worlds.passive_4x3(), rl.worlds.active_4x3()


def my_td(U, i, r, j, ended, z, alpha, gamma):
    if ended:
        U[j] = z
    U[i] = (1 - alpha) * U[i] + alpha * (r + gamma * U[j])


def my_q(Q, i, a, r, j, ended, z, alpha, gamma):
    Q[i, a] += alpha * (r + gamma * (z if ended else Q[j].max()) - Q[i, a])


def my_f(u, n, r_plus, n_e):
    return u if n >= n_e else r_plus


@pytest.mark.parametrize(
    ("kind", "own"),
    [
        (rl.TD, {"rule": my_td}),
        (rl.TD, {"alpha": lambda n: 10 / (9 + n)}),
        (rl.QLearning, {"rule": my_q}),
        (rl.QLearning, {"f": my_f}),
        (rl.ActiveADP, {"f": my_f}),
    ],
)
def test_a_plain_function_is_compiled_into_the_same_loop(kind, own):
    usual = kind(rl.decay(10)) if "alpha" in own else kind()
    theirs, ours = (rl.run(ACTIVE, learner, 100) for learner in (kind(**own), usual))
    assert theirs.runs == 100
    assert theirs.rms == pytest.approx(ours.rms)


def printing(U, i, r, j, ended, z, alpha, gamma):
    print("from", i)
    my_td(U, i, r, j, ended, z, alpha, gamma)


LAST_SEEN = {}


def with_a_dict(U, i, r, j, ended, z, alpha, gamma):
    LAST_SEEN[i] = j
    my_td(U, i, r, j, ended, z, alpha, gamma)


@pytest.mark.parametrize("rule", [printing, with_a_dict])
def test_what_cannot_be_compiled_runs_fewer_times_and_says_so(rule, capsys):
    result = rl.run(PASSIVE, rl.TD(rule=rule), 50)
    assert result.rms == pytest.approx(rl.run(PASSIVE, rl.TD(), 50, runs=5).rms)
    assert "cannot be compiled" in repr(result) and "5 runs" in repr(result)
    assert capsys.readouterr().out.count("\n") < 20
    assert rl.run(PASSIVE, rl.TD(rule=rule), 5, runs=8).runs == 8


def out_of_range(U, i, r, j, ended, z, alpha, gamma):
    U[i] += 0
    U[j + 1000] = z


def dividing(U, i, r, j, ended, z, alpha, gamma):
    U[i] = z / r


def misspelt(U, i, r, j, ended, z, alpha, gamma):
    U[i] += alfa  # noqa: F821


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (out_of_range, r"IndexError.*\n +U\[j \+ 1000\] = z"),
        (dividing, r"ZeroDivisionError.*\n +U\[i\] = z / r"),
        (misspelt, r"NameError.*\n +U\[i\] \+= alfa"),
    ],
)
def test_an_error_points_at_the_line(rule, message):
    for attempt in rl.run, lambda *args: rl.Tape(*args)[3]:
        with pytest.raises(ValueError, match=f"{rule.__name__} failed at line .*{message}"):
            attempt(PASSIVE, rl.TD(rule=rule))


def test_the_wrong_arguments_are_explained():
    with pytest.raises(
        ValueError, match=r"function of exactly \(U, i, r, j, ended, z, alpha, gamma\)"
    ):
        rl.TD(rule=lambda U, i: None)
    with pytest.raises(ValueError, match="function of exactly"):
        rl.TD(rule=partial(my_td, None))
    with pytest.raises(ValueError, match="must return a number"):
        rl.run(ACTIVE, rl.QLearning(f=lambda u, n, r_plus, n_e: None))


def test_redefining_a_rule_or_anything_it_uses_takes_effect():
    rule = "def rule(U, i, r, j, ended, z, alpha, gamma): U[i] = {} * helper() * table[0]"
    figure = (
        "@rl.live()\n"
        "def figure():\n"
        "    result = rl.run(rl.worlds.random_walk(1), rl.TD(rule=rule), 1)\n"
        "    seen.append(result.U[1][0])\n"
        "    return rl.plot.curves(result)"
    )
    edits = [rule.format(2), "def helper(): return 3 * level", "level = 5", "table[0] = 7"]
    cells = ["level = 1\ndef helper(): return level", rule.format(1), figure]
    cells += [cell for edit in edits for cell in (edit, figure)]
    names = run_cells(cells, {"rl": rl, "seen": [], "table": np.ones(1)}).names
    assert names["seen"] == [1, 2, 6, 30, 210]


def test_a_negative_power_means_what_it_does_in_python():
    def error(alpha):
        return rl.run(PASSIVE, rl.TD(alpha), 200, runs=5).rms

    assert error(lambda n: n**-1) == pytest.approx(error(rl.decay(1)))
    for halving in lambda n: 2**-n, lambda n: 1 / 2**n:
        assert error(halving) == pytest.approx(error(lambda n: 0.5**n))


def test_a_difference_that_first_arises_late_is_caught():
    def late(n):
        return 1 / n if n < 3000 else n**-1

    result = rl.run(PASSIVE, rl.TD(late))
    assert result.rms == pytest.approx(rl.run(PASSIVE, rl.TD(rl.decay(1)), runs=5).rms)
    assert rl.run(PASSIVE, rl.TD(late), 100).runs == 100


def test_a_variable_that_is_not_always_set():
    def rule(U, i, r, j, ended, z, alpha, gamma):
        if ended:
            target = z
        U[i] += alpha * (target - U[i])

    with pytest.raises(ValueError, match=r"UnboundLocalError.*\n +U\[i\] \+= alpha"):
        rl.run(PASSIVE, rl.TD(rule=rule))


NOTEBOOK_RNG = np.random.default_rng()
NOISES = {
    "np.random": lambda: np.random.random(),  # noqa: NPY002
    "random": lambda: random.random(),
    "random.gauss": lambda: random.gauss(0, 1),
    "a new generator": lambda: np.random.default_rng().random(),
    "the notebook's generator": lambda: NOTEBOOK_RNG.random(),
}


@pytest.mark.parametrize("noise", NOISES.values(), ids=NOISES)
def test_random_numbers_follow_the_seed_and_the_run(noise):
    def rule(U, i, r, j, ended, z, alpha, gamma):
        U[i] = noise()

    def estimates(**options):
        return rl.run(rl.worlds.random_walk(1), rl.TD(rule=rule), 3, **options).U[1]

    before = random.getstate(), NOTEBOOK_RNG.bit_generator.state
    usual = estimates(runs=4, threads=1)
    assert len({*usual, *estimates(runs=4, seed=1)}) == 8
    assert np.array_equal(usual, estimates(runs=6, threads=2)[:4])
    assert rl.Tape(rl.worlds.random_walk(1), rl.TD(rule=rule))[3].U[1] == usual[0]
    assert before == (random.getstate(), NOTEBOOK_RNG.bit_generator.state)


COUNTS, STEP = np.zeros(11), 0


def with_a_global_array(U, i, r, j, ended, z, alpha, gamma):
    COUNTS[i] += 1
    my_td(U, i, r, j, ended, z, 1 / COUNTS[i], gamma)


def with_a_global_number(U, i, r, j, ended, z, alpha, gamma):
    global STEP
    STEP += 1
    my_td(U, i, r, j, ended, z, 1 / STEP, gamma)


def with_a_default(U, i, r, j, ended, z, alpha, gamma, seen={}):  # noqa: B006
    seen[i] = seen.get(i, 0) + 1
    my_td(U, i, r, j, ended, z, 1 / seen[i], gamma)


@pytest.mark.parametrize("rule", [with_a_global_array, with_a_global_number, with_a_default])
def test_state_that_would_carry_over_is_pointed_to_a_class(rule):
    with pytest.raises(ValueError, match="keeps state in .*Write a class"):
        rl.run(PASSIVE, rl.TD(rule=rule), 20)


def test_a_log_is_not_state():
    log = []

    def rule(U, i, r, j, ended, z, alpha, gamma):
        log.append(i)
        my_td(U, i, r, j, ended, z, alpha, gamma)

    assert rl.run(PASSIVE, rl.TD(rule=rule), 20).steps == len(log)


def test_nothing_that_a_function_reads_goes_stale(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    (tmp_path / "my_settings.py").write_text("size = 1")
    cells = [
        "import my_settings\nclass Config: size = 1\ntable, level = np.ones(1), 1",
        "def rule(U, i, r, j, ended, z, alpha, gamma):\n"
        "    U[i] = Config.size * my_settings.size * table[0] * level\n"
        "learner = rl.TD(rule=rule)",
        "@rl.live(x=rl.controls.Slider('x', [1, 7], 1))\n"
        "def figure(x):\n"
        "    global level\n"
        "    level = x\n"
        "    return rl.plot.Panel(), str(rl.run(rl.worlds.random_walk(1), learner, 1).U[1][0])",
    ]
    lesson = run_cells(cells, {"rl": rl, "np": np})
    names, figure = lesson.names, lesson.figures["figure"]
    names["Config"].size = 2
    names["table"][0] = 3
    (tmp_path / "my_settings.py").write_text("size = 5")
    importlib.reload(names["my_settings"])
    figure.set(x=7)
    assert figure.caption.startswith("210.0")


def test_a_number_from_a_slider_needs_no_new_compile():
    from rlteach.engine import programs

    def error(power):
        return rl.run(PASSIVE, rl.TD(lambda n: n**-power), 50).rms

    first, compiled = error(0.6), len(programs._compiled)
    assert error(1.0) == pytest.approx(rl.run(PASSIVE, rl.TD(rl.decay(1)), 50).rms)
    assert np.array_equal(error(0.6), first) and len(programs._compiled) <= compiled + 1


def endless_while(U, i, r, j, ended, z, alpha, gamma):
    error = z - U[i]
    while abs(error) > 1e-6:
        error *= 1.0


def endless_for(U, i, r, j, ended, z, alpha, gamma):
    for _ in range(10**6):
        for _ in range(10**6):
            alpha = alpha * 0.5 + z
    U[i] = alpha


@pytest.mark.parametrize("rule", [endless_while, endless_for])
@pytest.mark.parametrize("attempt", [rl.run, lambda *args: rl.steps(*args, epochs=2)])
def test_an_interrupt_stops_an_endless_rule_and_its_threads(rule, attempt):
    def interrupt():
        while "_compile" in [x.name for x in traceback.extract_stack(frames()[main])]:
            time.sleep(0.5)
        time.sleep(0.5)
        _thread.interrupt_main()

    frames, main, threads = sys._current_frames, threading.get_ident(), threading.active_count()
    timer = threading.Timer(1, interrupt)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        attempt(PASSIVE, rl.TD(rule=rule))
    timer.join()
    assert not [x for x in threading.enumerate()[threads:] if "Executor" in x.name]
    assert rl.run(PASSIVE, rl.TD(rule=my_td), 10).runs == 100


def test_results_and_agents_can_be_pickled():
    for learner in rl.TD(features=rl.Net(lambda square: square)), rl.QLearning(features=rl.one_hot):
        result, again = rl.run(ACTIVE, learner, 5), pickle.loads(pickle.dumps(learner))
        assert np.array_equal(rl.run(ACTIVE, again, 5).rms, result.rms)
        stored = pickle.loads(pickle.dumps(result))
        assert stored.table() == result.table() and repr(stored) == repr(result)
    own = rl.run(PASSIVE, rl.TD(lambda n: 1 / n), 5)
    assert pickle.loads(pickle.dumps(own)).learner.alpha(4) == 0.25


def test_the_disk_cache_tells_a_students_edits_apart(tmp_path):
    code = (
        "import rlteach as rl\n"
        "def rule(U, i, r, j, ended, z, alpha, gamma): U[i] = {}\n"
        "print(rl.run(rl.worlds.random_walk(1), rl.TD(rule=rule), 1).U[1][0])"
    )

    def run(value):
        env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        printed = subprocess.check_output([sys.executable, "-c", code.format(value)], env=env)
        return float(printed), len(list(tmp_path.rglob("*.nbc")))

    (one, files), (two, more), (again, same) = run(1.5), run(2.5), run(1.5)
    assert (one, two, again) == (1.5, 2.5, 1.5) and more == same == files + 1

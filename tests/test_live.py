import io

import numpy as np
import pytest
from lessons import run_cells
from PIL import Image

import rlteach as rl
from rlteach import controls, plot
from rlteach.experiments import job, watching
from rlteach.figures import canvas

WORLD = rl.worlds.passive_4x3()


def make_race(**options):
    @rl.live(
        alpha=controls.alpha(0.1),
        lam=controls.lam(),
        presets={"bold": {"alpha": 0.5, "lam": 1}},
        **options,
    )
    def race(alpha, lam, seed):
        results = [rl.run(WORLD, x, 300, seed=seed) for x in (rl.LMS(), rl.TD(alpha, lam))]
        return plot.estimates(results), plot.curves(results), f"TD {results[1].median():.4g}"

    return race


def press(figure, label):
    (button,) = (b for b in figure.widget.children[1].children if b.description == label)
    button.click()


def shown(figure):
    return "".join(part.value for part in figure.widget.children[3:])


def test_a_slider_reruns_the_experiment():
    race = make_race()
    before = race.png
    race.inputs["alpha"].index -= 1
    assert race.png != before and len(race.png) < 80_000
    assert f"TD {rl.run(WORLD, rl.TD(0.08), 300).median():.4g}" in shown(race)
    assert "100 runs" in race.caption and "middle 80%" in race.caption


def test_what_a_slider_does_not_affect_is_not_recomputed(monkeypatch):
    watching.forget()
    race, computed, result = make_race(), [], job.Job.result
    monkeypatch.setattr(
        job.Job, "result", lambda one: computed.append(one.trial.agent) or result(one)
    )
    race.set(lam=0.5)
    assert computed == [rl.TD(0.1, 0.5)]


def test_a_blitted_frame_is_the_same_as_a_fresh_one():
    race = make_race()
    for values in {"alpha": 0.5, "lam": 1}, {"alpha": 0.01, "lam": 0.2}:
        race.set(**values)
        assert race.png == canvas.as_png(canvas.Canvas().frame(race.panels))


def test_new_seed_pin_preset_and_reset():
    race = make_race()
    pictures = [race.png]
    for label in "new seed", "pin this curve", "bold":
        press(race, label)
        pictures.append(race.png)
    assert len(set(pictures)) == 4
    assert "Pin 1: α (step size) = 0.1" in race.caption
    assert "TD diverged in" in race.caption and not race.error
    press(race, "reset")
    assert race.png == pictures[0] == make_race().png


@pytest.mark.parametrize(
    ("kind", "start"), [("PNG", b"\x89PNG"), ("SVG", b"<?xml"), ("PDF", b"%PDF")]
)
def test_saving_never_overwrites(kind, start, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    race, mine = make_race(), tmp_path / f"race-1.{kind.lower()}"
    mine.write_text("mine")
    press(race, kind)
    assert mine.read_text() == "mine"
    assert mine.with_stem("race-2").read_bytes().startswith(start)


def test_the_saved_notebook_gets_a_picture_and_the_key_numbers():
    race = make_race()
    bundle = race._repr_mimebundle_()
    assert "application/vnd.jupyter.widget-view+json" in bundle
    assert bundle["text/plain"] == race.caption
    assert np.std(Image.open(io.BytesIO(bundle["image/png"])).convert("L")) > 10


def test_an_error_is_shown_and_raised_and_then_cleared():
    @rl.live(x=controls.Slider("x", [0, 1, 2], 1))
    def fragile(x):
        return plot.Panel(), f"{1 / x}"

    with pytest.raises(ZeroDivisionError):
        fragile.inputs["x"].value = 0
    assert "ZeroDivisionError" in shown(fragile) and "1 / x" in shown(fragile)
    fragile.inputs["x"].value = 2
    assert "ZeroDivisionError" not in shown(fragile) and fragile.caption == "0.5"


def test_behind_a_button_the_sliders_say_that_they_wait():
    race = make_race(redraw="button")
    before = race.png
    race.inputs["lam"].index += 1
    assert race.png == before and "Waiting for the Run button" in shown(race)
    press(race, "Run")
    assert race.png != before and "Waiting" not in shown(race)


def test_a_users_text_stays_text(tmp_path):
    name = r"<b>$\oops$ & co"

    @rl.live()
    def figure():
        return plot.curves(rl.run(WORLD, rl.TD(name=name), 10), title=name), name

    assert "&lt;b&gt;" in shown(figure) and "<b>" not in shown(figure)
    assert r"$\oops$" in figure.save(tmp_path / "figure.svg").read_text()


def test_a_figure_keeps_its_own_data_when_a_name_is_reused():
    cell = (
        "@rl.live(x=rl.controls.Slider('x', [1, 2], 1))\n"
        "def figure(x): return rl.plot.Panel(), str(x * scale)"
    )
    figure = run_cells(["scale = 10", cell, "scale = 99"], {"rl": rl}).figures["figure"]
    figure.set(x=2)
    assert figure.caption == "20"


def test_a_curve_that_leaves_the_axes_says_so():
    panel = plot.Panel(ylim=(0, 1))
    panel.curve([1, 2, 3], [0.5, 2, -1], "mine")
    assert panel.notes == ["▲: mine is above the axes there.", "▼: mine is below the axes there."]


def test_the_standard_sliders_hold_only_valid_values():
    for label, alpha in controls.alpha().options.items():
        assert float(label) == rl.TD(alpha).alpha(1) > 0
    assert controls.lam().extremes() == [0, 1]
    with pytest.raises(ValueError, match="must be one of"):
        make_race().set(alpha=0)


def test_a_learner_keeps_its_colour():
    lms, td = (rl.run(WORLD, learner, 5) for learner in (rl.LMS(), rl.TD()))
    assert plot.curves([lms, td]).curves[1][2] == plot.curves(td).curves[0][2]

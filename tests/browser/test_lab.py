import re

import pytest
from lessons import NOTEBOOKS, cells
from playwright.sync_api import expect

expect.set_options(timeout=60_000)


@pytest.mark.parametrize("number", NOTEBOOKS)
def test_run_all_makes_every_figure_live_with_no_network(open_lesson, number):
    notebook, asked = open_lesson(number), []
    page = notebook.page
    page.on("request", lambda request: asked.append(request.url))
    notebook.run_all()
    figures = len(re.findall(r"@rl\.live\(|rl\.steps\(", "".join(cells(number))))
    expect(notebook.figures).to_have_count(figures)
    assert page.locator('[data-mime-type="application/vnd.jupyter.stderr"]').count() == 0
    assert "$" not in "".join(page.locator(".jp-RenderedMarkdown").all_inner_texts())
    assert not [url for url in asked if not re.match(r"(blob:)?http://127\.0\.0\.1|data:", url)]


def test_the_picture_follows_a_drag_before_it_is_released(open_lesson):
    notebook = open_lesson("02").run_all()
    race = notebook.figure_with("blow up")
    opening = notebook.picture(race)
    for label in "α (step size)", "λ":
        before = race.locator("img").get_attribute("src")
        notebook.drag(race.locator(".widget-slider", has_text=label), 0.5)
        expect(race.locator("img")).not_to_have_attribute("src", before)
        notebook.page.mouse.up()
    race.get_by_role("button", name="blow up").click()
    expect(race).to_contain_text("TD diverged in")
    race.get_by_role("button", name="reset").click()
    expect(race).not_to_contain_text("diverged")
    assert notebook.picture(race) == opening


def test_an_interrupt_in_mid_run_leaves_the_figures_working(open_lesson):
    notebook = open_lesson("00").run_all()
    cell = notebook.page.locator(".jp-CodeCell", has_text="first-score")
    cell.locator(".cm-content").fill('rl.run(world, rl.TD(), 10**9), "first-score"')
    notebook.page.keyboard.press("Shift+Enter")
    expect(cell.locator(".progress")).to_be_visible()
    notebook.command("notebook:interrupt-kernel")
    expect(cell).to_contain_text("KeyboardInterrupt")
    figure = notebook.figure_with("always at random")
    figure.get_by_role("button", name="always at random").click()
    expect(figure).to_contain_text("earns about −1.")


def test_play_and_pause(open_lesson):
    view = open_lesson("02").run_all().figure_with("finish the episode")
    view.locator(".widget-play button").first.click()
    expect(view).to_contain_text("Epoch 2, move 3")
    view.locator(".widget-play button").first.click()
    view.page.wait_for_timeout(1000)
    paused = view.inner_text()
    view.page.wait_for_timeout(1500)
    assert view.inner_text() == paused


def test_a_wrong_answer_gets_a_reason_and_a_hint(open_lesson):
    notebook = open_lesson("00").run_all()
    cell = notebook.page.locator(".jp-CodeCell", has_text="first-score")
    cell.locator(".cm-content").fill('rl.check("first-score", 1)')
    notebook.page.keyboard.press("Shift+Enter")
    expect(cell).to_contain_text("Reward left out")
    cell.get_by_role("button", name="hint").click()
    expect(cell).to_contain_text("Hint 1 of 1")
    expect(cell).not_to_contain_text("= 0.8")


def test_painting_a_square_changes_the_map_and_the_race(open_lesson):
    figure = open_lesson("08").run_all().figure_with("a click paints")
    figure.locator(".widget-gridbox button").first.click()
    expect(figure.locator("textarea")).to_have_value(re.compile(r"^# "))
    expect(figure).not_to_contain_text("worth 1.628")


def test_a_student_writes_an_agent_and_it_joins_the_race(open_lesson):
    notebook = open_lesson("02").run_all()
    page = notebook.page
    cell = page.locator(".jp-CodeCell", has_text="class MyTD")

    def write(old, new):
        cell.locator(".cm-line", has_text=old).click()
        for key in "End", "Shift+Home":
            page.keyboard.press(key)
        page.keyboard.insert_text(new)
        page.keyboard.press("Shift+Enter")

    update = "self.N[i] += 1; self.U[i] += 10 / (9 + self.N[i]) * (r + self.gamma * {} - self.U[i])"
    write("...", update.format("self.U[j + 1]"))
    expect(cell).to_contain_text("learn failed at line 8, IndexError")
    write("self.N[i] += 1", update.format("(z if ended else self.U[j])"))
    expect(cell).to_contain_text("✓ Right.")
    race = page.locator(".jp-CodeCell", has_text="def your_agent")
    race.locator(".cm-line").first.click()
    page.keyboard.press("Shift+Enter")
    expect(race).to_contain_text(re.compile(r"TD (0\.\d+), MyTD \1\."))

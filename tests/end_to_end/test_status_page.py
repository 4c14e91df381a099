"""The status page, in Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.end_to_end.events import HOUR, MINUTE, Topics, ago, outcome, prediction
from tests.support.programs import require_programs

MARKUP = "<img src=x onerror=alert(1)></td><script>alert(2)</script>&amp;"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    require_programs("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@pytest.fixture
def topics(kafka):
    """Recall has been 0.9 for three hours, and 0.5 for the last 20 minutes in a new version."""
    topics = Topics(kafka)
    predictions, outcomes = [], []
    for minutes in range(200, 0, -1):
        caught, version = (18, "v1") if minutes > 20 else (10, MARKUP)
        for n in range(20):
            case, time_ms = f"{minutes} {n}", ago(minutes * MINUTE)
            predictions.append(prediction(case, int(n < caught), time_ms, version=version))
            outcomes.append(outcome(case, 1, time_ms))
    topics.predict(*(event._replace(partition=0) for event in predictions))
    topics.observe(*(event._replace(partition=0) for event in outcomes))
    return topics


@pytest.fixture
def monitor(kafka, daemon, topics):
    models = {
        MARKUP: topics.model(segments=["version"], targets={"recall": 0.85}),
        "alarms": topics.model(missing_prediction="negative", wait=f"{HOUR}ms"),
    }
    monitor = daemon(kafka, models)
    for name in models:
        monitor.caught_up(name)
    return monitor


@pytest.fixture
def page(browser, monitor):
    """Fails a test in which the page ran foreign code, broke its policy or asked elsewhere."""
    page, trouble, address = browser.new_page(), [], f"http://{monitor.address}/"
    page.on("dialog", lambda dialog: trouble.append(dialog.message) or dialog.dismiss())
    page.on("pageerror", trouble.append)
    page.on("console", lambda line: "Content Security" in line.text and trouble.append(line.text))
    page.on("request", lambda request: request.url != address and trouble.append(request.url))
    page.goto(address)
    yield page
    page.close()
    assert trouble == []


def test_figures_and_the_drop_are_shown_and_markup_stays_text(page):
    model, alarms = page.locator("section").all()
    expect(model.locator("h2")).to_have_text(MARKUP)
    expect(model.locator(".badge")).to_have_text("Recall dropped")
    expect(model.locator(".alarm")).to_contain_text("fell from 90.0% to 50.0%")
    model.get_by_role("button", name="24h").click()
    shown = model.locator("[data-window]:visible")
    expect(shown.locator(".recall strong")).to_have_text("86.0%")
    expect(shown.locator(".matrix b")).to_have_text(["3,440", "0", "560", "0"])
    expect(shown.locator(".segments bdi")).to_have_text([MARKUP, "v1"])
    assert page.locator("img, main script").count() == 0

    model.get_by_role("button", name="1h").click()
    line, band = (
        shown.locator(f".recall {shape}").bounding_box() for shape in ("polyline", "polygon")
    )
    assert band["y"] < line["y"]
    assert band["height"] > line["height"] > 50
    # The live view of a model that logs only its alarms cannot know recall.
    expect(alarms.locator("figure:visible h4")).to_have_text(["Precision", "Recall", "Precision"])

    for width in (320, 1400):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_it_stays_current_and_says_when_it_cannot(page, monitor, topics):
    model = page.locator("section").first
    model.get_by_role("button", name="24h").click()
    topics.true_positives(["new"])
    topics.observe(outcome("bad", "private"))

    expect(model.locator("[data-window]:visible .matrix b").first).to_have_text("3,441")
    expect(model.locator(".reject")).to_contain_text("invalid_label")
    assert "private" not in page.content()
    expect(page.locator("#offline")).to_be_hidden()
    monitor.kill()
    expect(page.locator("#offline")).to_be_visible()

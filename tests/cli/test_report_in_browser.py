"""The report in headless Chromium. Every test also checks for errors, dialogs and requests."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import Tessom, not_on_windows
from playwright.sync_api import expect, sync_playwright

EXAMPLES = Path(__file__).parents[2] / "examples"
HOSTILE = [
    "</script><script>alert(1)</script>",
    "<img src=missing.png onerror=alert(2)>",
    "</svg><!--<script>",
    "\"'><b id=injected>{{data}}",
]

pytestmark = pytest.mark.skipif(Tessom.is_sanitized, reason="the page is the same in every build")


@pytest.fixture(scope="module")
def browser():
    # Ubuntu's is a snap, which cannot read the tests' files. Playwright's own then stands in.
    program = shutil.which("chromium", path="/usr/bin")
    with sync_playwright() as playwright:
        if not (
            program or Path(playwright.chromium.executable_path).exists() or "CI" in os.environ
        ):
            pytest.skip("Chromium is not installed")
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def open_report(tessom, browser):
    page = browser.new_page()
    faults = []
    address = (tessom.folder / "r.html").as_uri()
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url == address or faults.append(request.url))

    def train_and_open(data, *options):
        tessom("train", data, "--report=r.html", "-o", "m.som", *options)
        page.goto(address)
        return page

    yield train_and_open
    page.close()
    assert faults == []


@pytest.fixture
def towns(tessom, rng):
    x, y = (np.repeat([[0, 0], [9, 0], [0, 9]], 20, axis=0) + rng.normal(size=(60, 2))).T
    names = ["Århus", *(f"Town {i}" for i in range(1, 60))]
    return tessom.table("towns.csv", {"name": names, "rain": x, "sun": y})


def listed(page):
    return page.locator("#rows bdi").all_text_contents()


def darkness(page):
    fills = page.locator("#lattice [data-unit]").evaluate_all(
        "all => all.map(t => t.getAttribute('fill'))"
    )
    return [-sum(bytes.fromhex(fill[1:])) for fill in fills]


def test_search_click_and_switch(tessom, open_report, towns):
    page = open_report(towns)
    placed = tessom.json("map", "m.som", towns)
    units, names = placed["unit"], placed["labels"]["name"]

    page.fill("#search", "arh")
    assert listed(page) == ["Århus"]
    expect(page.locator("#details")).to_contain_text(f"Unit {units[0]}, in cluster")
    tile = page.locator(f'#lattice [data-unit="{units[0]}"]')
    expect(page.locator(".chosen").first).to_have_attribute("points", tile.get_attribute("points"))
    page.fill("#search", "town 5")
    lit = page.locator("#lattice [data-unit]:not(.dimmed)")
    assert lit.count() == len({units[5], *units[50:]})
    page.fill("#search", "nowhere")
    expect(page.locator("#status")).to_have_text("Found: 0 rows")

    page.click(f'#lattice [data-unit="{units[30]}"]')
    assert set(listed(page)) == {n for n, u in zip(names, units, strict=True) if u == units[30]}
    page.click('[data-cluster="1"]')
    assert len(listed(page)) == placed["cluster"].count(1)

    page.select_option("#layer", label="sun")
    assert np.corrcoef(darkness(page), tessom.prototypes("m.som")[:, 1])[0, 1] > 0.98
    page.locator("#features").get_by_role("button", name="rain").click()
    assert np.corrcoef(darkness(page), tessom.prototypes("m.som")[:, 0])[0, 1] > 0.98
    expect(page.locator("#legend")).to_contain_text("rain")


def test_the_keyboard_alone(open_report, towns):
    page = open_report(towns, "--lattice=square", "--size=5x4")

    def tab_to(name):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.id") == name:
                return
        pytest.fail(f"Tab never reaches {name}")

    tab_to("layer")
    page.keyboard.press("ArrowDown")
    expect(page.locator("#legend")).to_contain_text("Distance to neighbours")
    tab_to("lattice")
    for key, unit in [("Enter", 0), ("ArrowRight", 1), ("ArrowDown", 6), ("ArrowLeft", 5)]:
        page.keyboard.press(key)
        expect(page.locator("#status")).to_contain_text(f"Unit {unit},")
    tab_to("search")
    page.keyboard.type("own 4")
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#details h3")).to_have_text("Town 40")


@not_on_windows
def test_hostile_text_stays_text_and_fits_a_phone(tessom, open_report, rng):
    x = np.repeat([0, 9, 18, 27], 15) + rng.normal(size=60)
    columns = {
        "name": [f"{text} {i}" for i, text in enumerate(HOSTILE * 15)],
        HOSTILE[1]: np.repeat(HOSTILE, 15),
        HOSTILE[0]: x,
        HOSTILE[3]: np.repeat(HOSTILE[::-1], 15),
        "w" * 200: x + rng.normal(size=60),
    }
    page = open_report(tessom.table("<img src=x>.csv", columns), "--categorical", HOSTILE[3])
    page.set_viewport_size({"width": 360, "height": 700})
    page.fill("#search", HOSTILE[0] + " 4")
    expect(page.locator("#details h3")).to_have_text(HOSTILE[0] + " 4")
    for label in (HOSTILE[0], HOSTILE[1]):
        page.select_option("#layer", label=label)
        expect(page.locator("#legend")).to_contain_text(HOSTILE[0])
    expect(page.locator(".source")).to_have_text("<img src=x>.csv")
    assert page.locator("img, #injected").count() == 0
    assert page.locator("script").count() == 2
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.click('#lattice [data-unit="3"]')
    expect(page.locator("#status")).to_contain_text("Unit 3,")


def test_a_map_among_regions_shows_its_coast(open_report):
    coast = ["--forbid", EXAMPLES / "new_zealand.wkt", "--size=4x3", "--steps=600"]
    page = open_report(EXAMPLES / "sightings.csv", *coast)
    expect(page.locator('#ground path[fill-rule="evenodd"]').first).to_be_visible()
    tops = [
        page.locator(name).first.bounding_box()["y"] for name in ("#ground", "#lattice", ".card")
    ]
    assert tops == sorted(tops)
    page.click('#ground [data-unit="11"]')
    expect(page.locator("#status")).to_contain_text("Unit 11,")


def test_a_surveys_map_fits_the_page(open_report):
    page = open_report(EXAMPLES / "commuters.csv", "--method=kdisj", "--size=14x4", "--steps=999")
    for media, width in (("screen", 1000), ("print", 700)):
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 900})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator("#items .scrolled").evaluate("e => e.scrollWidth <= e.clientWidth")


@pytest.mark.parametrize("options", [["--lattice=ring"], ["--size=1", "--clusters=none"]])
def test_other_shapes(open_report, towns, options):
    page = open_report(towns, *options)
    page.click('#lattice [data-unit="0"]')
    expect(page.locator("#status")).to_contain_text("Unit 0")

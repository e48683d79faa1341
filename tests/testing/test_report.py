"""The page of failures, as a browser shows it."""

import io

import numpy as np
import pytest
from PIL import Image

from renderer.testing.comparison import as_picture, compare
from renderer.testing.report import Failure, save_actual, save_pictures, write_report

RED, BLUE = (200, 0, 0), (0, 0, 200)


def plain(color, size=(64, 36)):
    return as_picture(np.full((size[1], size[0], len(color)), color, np.uint8))


def seen(element):
    return np.asarray(Image.open(io.BytesIO(element.screenshot_as_png)).convert("RGB"), int)


@pytest.fixture
def show(browser, tmp_path):
    """Open the page of some failures, each an expected picture or None, and an actual one."""

    def opened(*pairs, name="test"):
        failures = []
        for number, (expected, actual) in enumerate(pairs):
            stem = tmp_path / str(number)
            if expected is None:
                save_actual(actual, stem)
            else:
                save_pictures(compare(expected, actual, same_driver=True), stem)
            failures.append(Failure(name, f"problem {number}", str(stem)))
        write_report(failures, tmp_path / "report.html")
        browser.get((tmp_path / "report.html").as_uri())
        assert browser.get_log("browser") == []
        return lambda selector: browser.find_element("css selector", selector)

    return opened


@pytest.mark.parametrize("alpha", [255, 0])
def test_dragging_wipes_from_expected_to_actual(browser, show, alpha):
    from selenium.webdriver import ActionChains

    wipe = show((plain((*RED, alpha)), plain((*BLUE, alpha))))(".wipe")
    assert (seen(wipe)[20, 20].tolist(), seen(wipe)[20, -20].tolist()) == ([*RED], [*BLUE])
    ActionChains(browser).drag_and_drop_by_offset(wipe, wipe.size["width"] // 4, 0).perform()
    assert (seen(wipe)[20] == RED).all(axis=1).mean() == pytest.approx(0.75, abs=0.02)


@pytest.mark.parametrize("size", [(64, 36), (640, 360), (3840, 2160)])
def test_one_changed_pixel_can_be_found(show, size):
    actual = plain((90, 90, 90), size)
    actual[size[1] // 4, size[0] * 3 // 4, 0] += 3
    shown = seen(show((plain((90, 90, 90), size), actual))("img[alt=difference]"))
    rows, columns = np.nonzero(shown[:, :, 1] - shown[:, :, 0] > 150)
    assert len(rows) > 100
    assert rows.min() < len(shown) / 4 < rows.max() < rows.min() + len(shown) / 3
    assert columns.min() < shown.shape[1] * 3 / 4 < columns.max() < columns.min() + len(shown) / 3


def test_the_list_leads_to_each_failure_and_names_stay_text(browser, show):
    name = "<img src=x onerror=alert(1)></h2>&$name"
    find = show(*[(plain(RED), plain(BLUE))] * 4, (None, plain(BLUE)), name=name)
    find("tr:last-child a").click()
    assert find(":target h2").text == name and browser.execute_script("return scrollY") > 0
    # With no reference, the actual picture is shown whole and alone.
    assert not find(":target img[alt=difference]").is_displayed()
    assert (seen(find(":target .wipe"))[5:-5, 5:-5] == BLUE).all()

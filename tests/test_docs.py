"""The manual's generated pages, links and examples. tests/viewer/test_guides.py runs the guides."""

import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import renderer as r

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
EXAMPLES = ROOT / "docs" / "examples"


@pytest.mark.parametrize("name", ["settings_tables.py", "api_reference.py"])
def test_a_generated_page_is_current(name):
    script = runpy.run_path(str(ROOT / "scripts" / name))
    assert script["PAGE"].read_text("utf-8") == script["page"](), f"run python scripts/{name}"


def test_the_api_page_has_every_public_name():
    text = (ROOT / "docs" / "api.md").read_text("utf-8")
    assert set(r.__all__) <= set(re.findall(r"^### .*`(\w+)`", text, re.MULTILINE))


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    broken = []
    for page in PAGES:
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text("utf-8")):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert broken == []


@pytest.fixture
def example(tmp_path, monkeypatch):
    """Run an example in an empty folder, and return its variables."""
    monkeypatch.chdir(tmp_path)
    return lambda name: runpy.run_path(str(EXAMPLES / name))


def test_the_spot_light_lights_only_the_middle(example):
    example("mesh_from_arrays.py")
    green = np.asarray(Image.open("ripples.png"))[180, :, 1]
    assert green[280:360].max() > 2 * green[:200].max()


def test_the_ball_bounces(example):
    frames = example("bouncing_ball.py")["FRAMES"]
    with Image.open("bounce.gif") as loop:
        assert loop.n_frames == frames


def test_the_data_set_has_the_distance_to_a_unit_sphere(example):
    example("data_set.py")
    nearest = [np.load(f"views/{number}.npz")["depth"][120, 160] for number in range(3)]
    assert nearest == pytest.approx([3, 5, 7], abs=0.01)


def test_the_probed_pixel_obeys_lamberts_law(example, capsys):
    example("probe_a_pixel.py")
    drawn, by_hand = map(float, re.findall(r"\d\.\d+", capsys.readouterr().out))
    assert drawn == pytest.approx(by_hand, abs=0.002) and drawn > 0.1

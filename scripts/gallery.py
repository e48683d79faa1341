"""Render the pictures in docs/images that show scenes and example shaders."""

from pathlib import Path

import numpy as np
from PIL import Image

import renderer as r
from renderer.bundled import ASSETS, SHADERS
from renderer.formats.images.sheet import labelled_sheet
from renderer.glsl.roles import with_partners

IMAGES = Path(__file__).parent.parent / "docs" / "images"
EXAMPLES = ["toon.glsl", "gooch.glsl", "oren_nayar.glsl", "rim.frag", "marble.frag", "wave.vert", "explode.geom"]


def save(image: np.ndarray, name: str) -> None:
    Image.fromarray(image).convert("RGB").save(IMAGES / f"{name}.webp", quality=92)


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with r.Offscreen(size=(1200, 400), samples=64) as offscreen:
        spheres = np.hsplit(offscreen.render(ASSETS / "scenes" / "shadings.toml").image, 3)
        save(labelled_sheet(spheres, ["flat", "Gouraud", "Phong"], 3), "shadings")

        offscreen.size = 640, 360
        names = ["welcome", "maps", "glass", "shadows", "metals", "focus"]
        pictures = [offscreen.render(ASSETS / "scenes" / f"{name}.toml").image for name in names]
        save(labelled_sheet(pictures, [f"{name}.toml" for name in names], 2), "gallery")

        offscreen.size = 300, 300
        knot = r.Scene(r.Object(r.load(ASSETS / "models" / "knot.obj"), material=r.Material(diffuse="#e8632c")))
        scenes = [knot, *(knot.replace(**with_partners(SHADERS / "examples" / name)) for name in EXAMPLES)]
        save(
            labelled_sheet([offscreen.render(scene).image for scene in scenes], ["blinn-phong", *EXAMPLES], 4),
            "examples",
        )


if __name__ == "__main__":
    main()

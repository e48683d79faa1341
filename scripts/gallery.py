"""Render the pictures in docs/images that show scenes and example shaders."""

from pathlib import Path

import numpy as np
from PIL import Image

import renderer as r
from renderer.bundled import ASSETS, SHADERS
from renderer.formats.images.sheet import labelled_sheet
from renderer.glsl.roles import with_partners

IMAGES = Path(__file__).parent.parent / "docs" / "images"
WORKBENCH = SHADERS / "workbench"
IN_THE_SKY = {
    "lighting": "ggx",
    "environment": "sky",
    "skybox": True,
    "lights": None,
    "tone_map": True,
}
EXAMPLES = [
    "toon.glsl",
    "gooch.glsl",
    "oren_nayar.glsl",
    "rim.frag",
    "marble.frag",
    "wave.vert",
    "explode.geom",
]


def save(image: np.ndarray, name: str) -> None:
    Image.fromarray(image).convert("RGB").save(IMAGES / f"{name}.webp", quality=92)


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    welcome = r.load_scene(ASSETS / "scenes" / "welcome.toml")
    with r.Offscreen(size=(1200, 400), samples=64) as offscreen:
        spheres = np.hsplit(offscreen.render(ASSETS / "scenes" / "shadings.toml").image, 3)
        save(labelled_sheet(spheres, ["flat", "Gouraud", "Phong"], 3), "shadings")

        offscreen.size = 640, 360
        names = ["welcome", "maps", "translucent", "shadows", "metals", "glass", "focus"]
        pictures = [offscreen.render(ASSETS / "scenes" / f"{name}.toml").image for name in names]
        labels = [f"{name}.toml" for name in names]
        pictures.append(offscreen.render(welcome.replace(**IN_THE_SKY)).image)
        save(labelled_sheet(pictures, [*labels, "--environment sky --skybox"], 2), "gallery")

        offscreen.size, offscreen.samples = (400, 225), None
        workbench = {
            "clouds.frag": r.Scene(frag=WORKBENCH / "clouds.frag"),
            "outline.frag": welcome.replace(post=WORKBENCH / "outline.frag"),
            "bloom.frag": welcome.replace(
                post=WORKBENCH / "bloom.frag", parameters={"u_Glow": 5}, background=0.01
            ),
            "reaction.toml": r.load_scene(WORKBENCH / "reaction.toml").replace(frame=2000),
            "ripples.tese": r.Scene(
                r.load(ASSETS / "models" / "ball.obj"), **with_partners(WORKBENCH / "ripples.tese")
            ),
            "ring.vert": r.Scene(
                r.Object(welcome.objects[1].mesh, instances=8),
                vert=WORKBENCH / "ring.vert",
                ground=True,
                camera=r.Camera(eye=(0, 6, 13)),
            ),
        }
        pictures = [offscreen.render(scene).image for scene in workbench.values()]
        save(labelled_sheet(pictures, list(workbench), 3), "workbench")

        offscreen.size, offscreen.samples = (300, 300), 64
        knot = r.Scene(
            r.Object(r.load(ASSETS / "models" / "knot.obj"), material=r.Material(diffuse="#e8632c"))
        )
        scenes = [
            knot,
            *(knot.replace(**with_partners(SHADERS / "examples" / name)) for name in EXAMPLES),
        ]
        save(
            labelled_sheet(
                [offscreen.render(scene).image for scene in scenes], ["blinn-phong", *EXAMPLES], 4
            ),
            "examples",
        )


if __name__ == "__main__":
    main()

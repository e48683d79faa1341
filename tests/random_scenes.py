"""Seeded random scenes, each with two features, for the laws that hold for any scene.

Each law meets every feature once. `ALL_PAIRS=1 scripts/test tests/laws` tries every pair.
"""

import itertools
import os
import zlib

import numpy as np
import pytest

import renderer as r
from renderer.bundled import ASSETS, SHADERS

HERE = ASSETS.parent / "tests" / "laws"
TEXTURES = ASSETS / "textures"
SIZE = 56, 40

# By the names of the command's options.
FEATURES = {
    "flat": {"shading": "flat"},
    "gouraud": {"shading": "gouraud"},
    "ggx": {"lighting": "ggx", "roughness": 0.4, "metallic": 0.6},
    "lighting file": {"lighting": HERE / "pulse.glsl", "frame": 3},
    "fragment shader": {"frag": SHADERS / "examples" / "rim.frag"},
    "shadows": {"shadows": True},
    "ground": {"ground": True},
    "occlusion": {"occlusion": True, "ambient": 0.4},
    "environment": {"environment": "sky", "environment_rotate": 40},
    "colour maps": {"diffuse_map": TEXTURES / "glaze.png", "emissive": 0.05},
    "normal map": {"normal_map": TEXTURES / "brick_normal.png"},
    "cut-out": {"diffuse_map": TEXTURES / "leaf.png"},
    "translucent": {"opacity": 0.6},
    "glass": {"transmission": 0.9, "roughness": 0.1},
    "layers": {"clearcoat": 1, "clearcoat_roughness": 0.3, "sheen": 0.4, "sheen_roughness": 0.5},
    "brushed film": {"lighting": "ggx", "metallic": 1, "anisotropy": 0.7, "iridescence": 1},
    "culled": {"cull": "back"},
    "section": {"section": (0.2, 0.1, 1, 0.15)},
    "orthographic": {"projection": "orthographic"},
    "lens": {"aperture": 0.2, "samples": 6},
    "multisampled": {"samples": 4},
    "tone map": {"tone_map": True, "exposure": 1},
    "post": {"post": SHADERS / "workbench" / "outline.frag"},
    "radiosity": {"indirect": "radiosity", "bounces": 1},
    "path": {"indirect": "path", "bounces": 1, "samples": 8},
}
TRACED = {"radiosity", "path"}


def pairs(law, without=()):
    """Parametrize a test by pairs of features."""
    names = [name for name in FEATURES if name not in without]
    every = [pair for pair in itertools.combinations(names, 2) if _go_together(*pair)]
    if not os.environ.get("ALL_PAIRS"):
        order = np.random.default_rng(zlib.crc32(law.encode())).permutation(len(every))
        shuffled, every, met = [every[k] for k in order], [], set()
        for most_met in (0, 1):
            for pair in shuffled:
                if len(met.intersection(pair)) <= most_met:
                    every.append(pair)
                    met.update(pair)
    return pytest.mark.parametrize("pair", every, ids=" + ".join)


def _go_together(one, other):
    return not ("fragment shader" in (one, other) and TRACED & {one, other})


def settings_of(pair):
    return FEATURES[pair[0]] | FEATURES[pair[1]]


def generator(pair):
    return np.random.default_rng(zlib.crc32(" ".join(pair).encode()))


def plain_scene(rng):
    """Three shapes that do not touch, under two lights of different types."""
    objects = []
    for x, shape in zip(
        (-1.3, 0, 1.3), rng.permutation(["sphere:12", "torus:12", "cube"]), strict=True
    ):
        obj = r.Object(r.load(f"shape:{shape}"), material={"diffuse": rng.uniform(0.2, 0.9, 3)})
        obj.update(scale=rng.uniform(0.3, 0.4, 3), rotate=rng.uniform(0, 360, 3))
        obj.translate = x, *rng.uniform(-0.3, 0.3, 2)
        objects.append(obj)
    place = rng.uniform((-3, 2, 1), (3, 4, 4))
    lamp = r.PointLight(position=place, intensity=0.6)
    spot = r.SpotLight(position=place, direction=-place, angle=25, softness=0.5, intensity=0.6)
    sun = r.DirectionalLight(direction=rng.uniform((-1, -1, -1), (1, -0.3, -0.2)), intensity=0.5)
    camera = r.Camera(eye=rng.uniform((-2, 0.5, 4), (2, 2, 5)), target=(0, 0, 0))
    lights = [sun, spot if rng.random() < 0.5 else lamp]
    return r.Scene(objects, lights=lights, camera=camera, size=SIZE, samples=0)


def give(scene, settings, objects):
    """Assign each setting to what declares it. Those of a material go to some objects."""
    for name, value in settings.items():
        if name in r.Scene.declared:
            setattr(scene, name, value)
        elif name in r.Camera.declared:
            setattr(scene.camera, name, value)
        else:
            for obj in objects:
                setattr(obj.material, name, value)
    return scene


def random_scene(pair):
    """Its last object keeps its plain material, and each has its own value of any parameter."""
    scene = plain_scene(generator(pair))
    give(scene, settings_of(pair), scene.objects[:2])
    if scene.lighting == HERE / "pulse.glsl" and not TRACED.intersection(pair):
        for obj, power in zip(scene.objects, (4, 60, 900), strict=True):
            obj.parameters = {"u_Power": power}
    return scene


def differing(one, other, levels):
    """Return the share of pixels that differ by more than some levels."""
    return float((np.abs(one.astype(int) - other).max(axis=2) > levels).mean())

"""The scenes that are drawn unchanged on each driver, and the faults that are planted in one of
them.
"""

import io

import numpy as np
from PIL import Image, ImageFilter

import renderer as r
from renderer.bundled import ASSETS

SIZE = 640, 360


def still_life(mesh: r.Mesh) -> r.Scene:
    """A model of radius 1 under two lights, and beside it a bead that is about 4 pixels across."""
    low, high = mesh.bounds()
    scale = 2 / np.linalg.norm(high - low)
    model = r.Object(
        mesh, scale=scale, translate=-scale * (low + high) / 2, material=r.Material(specular=0.4)
    )
    model.material.update(shininess=32)
    bead = r.Object(r.load(ASSETS / "models" / "sphere.obj"), scale=0.012, translate=(1.2, 0, -0.5))
    lights = [
        r.DirectionalLight(direction=(1, -2, -2)),
        r.DirectionalLight(direction=(-2, 0, -1), intensity=0.3),
    ]
    camera = r.Camera(eye=(1.5, 1.1, 2.8), target=(0, 0, 0))
    return r.Scene(model, bead, camera=camera, lights=lights, lighting="blinn-phong", size=SIZE)


LOOKS = {
    "still life": still_life,
    "defaults": lambda mesh: r.Scene(mesh, size=SIZE),
    "ggx and shadows": lambda mesh: still_life(mesh).replace(lighting="ggx", shadows=True),
    "close, one sample": lambda mesh: still_life(mesh).replace(
        camera=r.Camera(eye=(-0.8, 0.5, 1.6)), samples=0
    ),
}


def _with_maps(scene: r.Scene, change) -> None:
    model = scene.objects[0]
    textured = {
        name: material.diffuse_map
        for name, material in model.mesh.materials.items()
        if material.diffuse_map
    }
    model.materials = {
        name: r.Material(diffuse_map=change(texture)) for name, texture in textured.items()
    }


def _coarse(texture: r.Texture) -> r.Texture:
    step = max(1, len(texture.pixels) // 64)
    return texture.replace(pixels=texture.pixels[::step, ::step])


def _with_holes(scene: r.Scene) -> None:
    mesh = scene.objects[0].mesh.with_normals()
    mesh.triangles = np.where(np.arange(len(mesh.triangles))[:, None] % 50 == 7, 0, mesh.triangles)
    scene.objects[0].mesh = mesh


IN_THE_SCENE = {
    "Gouraud for Phong": lambda scene: scene.update(shading="gouraud"),
    "flat for Phong": lambda scene: scene.update(shading="flat"),
    "Phong for Blinn-Phong": lambda scene: scene.update(lighting="phong"),
    "no highlights": lambda scene: scene.update(lighting="lambert"),
    "shininess 40 for 32": lambda scene: scene.objects[0].material.update(shininess=40),
    "a light 5% dimmer": lambda scene: scene.lights[0].update(intensity=0.95),
    "a light turned": lambda scene: scene.lights[0].update(direction=(1.3, -2, -2)),
    "a light tinted": lambda scene: scene.lights[0].update(color=(1, 1, 0.85)),
    "a light missing": lambda scene: scene.lights.pop(),
    "more ambient light": lambda scene: scene.update(ambient=0.13),
    "a tenth of a stop": lambda scene: scene.update(exposure=0.1),
    "tone mapping": lambda scene: scene.update(tone_map=True),
    "shadows": lambda scene: scene.update(shadows=True),
    "another background": lambda scene: scene.update(background=(0.05, 0.057, 0.075)),
    "opacity 0.9": lambda scene: scene.objects[0].material.update(opacity=0.9),
    "a turn of 1 degree": lambda scene: scene.objects[0].update(rotate=(1, 0, 0)),
    "a shift of half a pixel": lambda scene: scene.camera.update(shift=(0.5 / SIZE[0], 0)),
    "a zoom of 1%": lambda scene: scene.camera.update(fov=29.7),
    "a small part missing": lambda scene: scene.objects.pop(),
    "1 triangle in 50 missing": _with_holes,
    "no anti-aliasing": lambda scene: scene.update(samples=0),
    "a texture shifted": lambda scene: _with_maps(
        scene, lambda texture: texture.replace(offset=(0.005, 0.005))
    ),
    "a texture upside down": lambda scene: _with_maps(
        scene, lambda it: it.replace(pixels=it.pixels[::-1])
    ),
    "a texture of 64 texels": lambda scene: _with_maps(scene, _coarse),
}


def _specks(rgb, on_model, count, colour):
    places = np.random.default_rng(0).permutation(
        np.argwhere(on_model & (np.abs(rgb - colour).max(axis=2) > 60))
    )
    rgb = rgb.copy()
    rgb[tuple(places[:count].T)] = colour
    return rgb


def _near_the_middle(on_model, width, height):
    places = np.argwhere(on_model)
    y, x = places[np.linalg.norm(places - places.mean(axis=0), axis=1).argmin()]
    return ((abs(_X - x + 0.25) < width / 2) & (abs(_Y - y + 0.25) < height / 2))[:, :, None]


def _filtered(rgb, kind):
    return np.asarray(Image.fromarray(rgb.astype(np.uint8)).filter(kind))


def _as_jpeg(rgb, _):
    Image.fromarray(rgb.astype(np.uint8)).save(file := io.BytesIO(), "JPEG", quality=75)
    return np.asarray(Image.open(file))


_Y, _X = np.mgrid[: SIZE[1], : SIZE[0]]
# Each takes whole-numbered RGB and the mask of the model, and only what it does to the model is
# kept.
IN_THE_PICTURE = {
    "2-pixel stripes of 12 levels": lambda rgb, _: rgb + 12 * (_X // 2 % 2)[:, :, None],
    "1-pixel stripes of 6 levels": lambda rgb, _: rgb + 6 * (_Y % 2)[:, :, None],
    "a chequer of 4 levels each way": lambda rgb, _: rgb + 8 * ((_X + _Y) % 2)[:, :, None] - 4,
    "grain of 3 levels": lambda rgb, _: (
        rgb + np.random.default_rng(0).normal(0, 3, (*_X.shape, 1)).round()
    ),
    "banding to 5 bits": lambda rgb, _: (rgb / 8).round() * 8,
    "banding to 4 bits": lambda rgb, _: (rgb / 16).round() * 16,
    "175 magenta specks": lambda rgb, on_model: _specks(rgb, on_model, 175, (255, 0, 255)),
    "10 white specks": lambda rgb, on_model: _specks(rgb, on_model, 10, (255, 255, 255)),
    "one black pixel": lambda rgb, on_model: _specks(rgb, on_model, 1, (0, 0, 0)),
    "a scratch of 20 pixels": lambda rgb, on_model: rgb + 40 * _near_the_middle(on_model, 20, 1),
    "a stain of 8 x 8, 10 levels": lambda rgb, on_model: (
        rgb + 10 * _near_the_middle(on_model, 8, 8)
    ),
    "blur": lambda rgb, _: _filtered(rgb, ImageFilter.GaussianBlur(0.7)),
    "sharpening": lambda rgb, _: _filtered(rgb, ImageFilter.SHARPEN),
    "JPEG at quality 75": _as_jpeg,
    "red and blue swapped": lambda rgb, _: rgb[:, :, ::-1],
    "gamma 2.0 for 2.2": lambda rgb, _: 255 * (rgb / 255) ** 1.1,
}

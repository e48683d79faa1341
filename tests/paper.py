"""Answers worked out without the renderer: a small ray caster, and the lighting equations
in NumPy.
"""

from typing import NamedTuple

import numpy as np

import renderer as r


def unit(v):
    v = np.asarray(v, float)
    return v / np.linalg.norm(v, axis=-1, keepdims=True)


def dot(a, b):
    return np.sum(a * b, axis=-1, keepdims=True)


def decode(srgb):
    srgb = np.asarray(srgb, float)
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def rotation(degrees):
    (cx, cy, cz), (sx, sy, sz) = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    about_x = np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]])
    about_y = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    about_z = np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]])
    return about_z @ about_y @ about_x


def placed(obj):
    """Return an object's positions and normals in the world."""
    linear = rotation(obj.rotate) @ np.diag(obj.scale)
    normals = None if obj.mesh.normals is None else unit(obj.mesh.normals @ np.linalg.inv(linear))
    return obj.mesh.positions @ linear.T + obj.translate, normals


def camera_axes(camera):
    back = unit(np.subtract(camera.eye, camera.target))
    right = unit(np.cross(camera.up, back))
    return np.array([right, np.cross(back, right), back])


def rays(camera, size):
    """Return the origin and direction of the ray through each pixel's centre, top row first."""
    (width, height), (right, up, back) = size, camera_axes(camera)
    x, y = np.meshgrid(np.arange(width) + 0.5 - width / 2, height / 2 - np.arange(height) - 0.5)
    across = (
        (x[..., None] * right + y[..., None] * up) * 2 * np.tan(np.radians(camera.fov) / 2) / height
    )
    if camera.projection == "orthographic":
        origins = camera.eye + across * np.linalg.norm(np.subtract(camera.eye, camera.target))
        return origins, np.broadcast_to(-back, across.shape)
    return np.broadcast_to(camera.eye, across.shape), unit(across - back)


class Hits(NamedTuple):
    triangle: np.ndarray  # -1 for a miss
    weights: np.ndarray  # barycentric
    distance: np.ndarray


def cast(origins, directions, corners):
    """Find the nearest of triangles x 3 x 3 `corners` along each ray (Möller and Trumbore)."""
    shape = directions.shape[:-1]
    hits = Hits(np.full(shape, -1), np.zeros((*shape, 3)), np.full(shape, np.inf))
    for number, (a, b, c) in enumerate(np.asarray(corners, float)):
        p, q = np.cross(directions, c - a), np.cross(origins - a, b - a)
        with np.errstate(all="ignore"):
            u, v, t = np.array(
                [dot(origins - a, p)[..., 0], dot(directions, q)[..., 0], q @ (c - a)]
            ) / (p @ (b - a))
            nearer = (u >= 0) & (v >= 0) & (u + v <= 1) & (t > 0) & (t < hits.distance)
            hits.weights[nearer] = np.stack([1 - u - v, u, v], -1)[nearer]
        hits.triangle[nearer], hits.distance[nearer] = number, t[nearer]
    return hits


def interior(labels, reach=1):
    """Return the pixels that have the same label as all their neighbours."""
    padded = np.pad(labels, reach, mode="edge")
    windows = np.lib.stride_tricks.sliding_window_view(padded, (2 * reach + 1,) * 2)
    return (windows == labels[..., None, None]).all(axis=(-1, -2))


def arriving(light, P, camera):
    """Return L and E."""
    axes, eye = (camera_axes(camera), camera.eye) if light.follow_camera else (np.eye(3), 0)
    E = np.multiply(light.color, light.intensity)
    if light.type == "directional":
        return -unit(light.direction @ axes), E
    to_light = light.position @ axes + eye - P
    L, d = unit(to_light), np.sqrt(dot(to_light, to_light))
    E = E / (light.attenuation[0] + light.attenuation[1] * d + light.attenuation[2] * d**2)
    if light.type == "spot":
        outer, inner = np.cos(np.radians([light.angle, light.angle * (1 - light.softness)]))
        t = np.clip((dot(-L, unit(light.direction @ axes)) - outer) / (inner - outer), 0, 1)
        E = E * t * t * (3 - 2 * t)
    return L, E


def lit(scene, material, P, N):
    """Evaluate the scene's lighting equation."""
    camera = scene.camera
    V = camera_axes(camera)[2] if camera.projection == "orthographic" else unit(camera.eye - P)
    Kd, Ks, n = np.array(material.diffuse), np.array(material.specular), material.shininess
    color = material.emissive + np.multiply(scene.ambient, material.ambient or Kd) + 0 * P
    for light in scene.lights:
        L, E = arriving(light, P, camera)
        NoL = dot(N, L)
        RoV, NoH = np.maximum(dot(2 * NoL * N - L, V), 0), np.maximum(dot(N, unit(L + V)), 0)
        term = {
            "lambert": Kd * NoL,
            "phong": Kd * NoL + Ks * RoV**n,
            "blinn-phong": Kd * NoL + Ks * NoH**n,
            "normalized-blinn-phong": (Kd / np.pi + Ks * (n + 8) / (8 * np.pi) * NoH**n)
            * np.pi
            * NoL,
        }[scene.lighting]
        color = color + np.where(NoL > 0, E * term, 0)
    return color


def ball(rows=5, columns=8, top=np.pi):
    """Return a coarse unit sphere of quads, or a cap of it, and the corners of each triangle's
    quad.
    """
    down, around = np.meshgrid(
        np.linspace(0.2, top - 0.2, rows + 1),
        np.arange(columns) * 2 * np.pi / columns,
        indexing="ij",
    )
    points = np.dstack(
        [np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)]
    ).reshape(-1, 3)
    index = np.arange(len(points)).reshape(rows + 1, columns)
    turned = np.roll(index, -1, axis=1)
    quads = np.stack([index[:-1], index[1:], turned[1:], turned[:-1]], -1).reshape(-1, 4)
    triangles = quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    return r.Mesh(
        points, triangles, normals=points, faces=np.arange(len(triangles)) // 2
    ), quads.repeat(2, axis=0)


def square(**arrays):
    """Return a square from -1 to 1 that faces +Z, with a texture's whole width on it."""
    corners = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], np.float32)
    return r.Mesh(corners, [[0, 1, 2], [0, 2, 3]], **{"uvs": corners[:, :2] / 2 + 0.5} | arrays)


def head_on(*objects, size=(32, 32), **settings):
    """Return a scene that `square` exactly fills, lit from the front alone, with one sample a
    pixel.
    """
    camera = r.Camera(eye=(0, 0, 1), target=(0, 0, 0), fov=90, projection="orthographic")
    defaults = {
        "camera": camera,
        "samples": 0,
        "ambient": 0,
        "background": (0, 0, 0, 0),
        "lights": [r.DirectionalLight()],
    }
    return r.Scene(*objects, size=size, **defaults | settings)


def linear(offscreen, scene, **options):
    return offscreen.render(scene, "linear", image=False, **options).linear

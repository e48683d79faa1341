"""Hold the table "From pyrender" in docs/headless.md against pyrender's own pictures.

`python from_pyrender.py PEERS_PYTHON` draws each case in both, prints how they differ, and exits
with 1 if that is by more than the docs say.
"""

import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import trimesh

SIZE = 320, 240
CAMERA_POSE = trimesh.transformations.compose_matrix(
    angles=(-0.3, 0.4, 0.1), translate=(1.6, 1.2, 4)
)
LIGHT_POSE = trimesh.transformations.compose_matrix(
    angles=(-0.6, -0.3, 0), translate=(-0.8, 1.7, 2.4)
)
OBJECT_POSE = trimesh.transformations.compose_matrix(scale=(1, 0.8, 1), angles=(0.3, 0, 0.5))
LIGHT_COLOR = 1.0, 0.9, 0.7
DEPTH_ERROR = 2e-3  # relative; pyrender takes a pixel's depth at a sample, and not at its centre


class Case(NamedTuple):
    """A scene, in pyrender's terms."""

    camera: str = "perspective"
    light: str = "directional"
    intensity: float = 3
    color: tuple[float, ...] = (0.8, 0.4, 0.2, 1.0)
    metallic: float = 0.0
    roughness: float = 0.8
    emissive: tuple[float, ...] = (0.0, 0.0, 0.0)
    ambient: float = 0.05
    mesh: str = "plain"
    # The most that may differ: levels on average, and the share of pixels that only one covers.
    levels: float = 4  # pyrender takes Fresnel's 4% from diffuse light twice
    outline: float = 0.02


CASES = {
    "DirectionalLight": Case(),
    "PointLight": Case(light="point", intensity=12),
    "SpotLight": Case(light="spot", intensity=12),
    "ambient_light": Case(intensity=0, ambient=0.6),
    "a glossy plastic": Case(roughness=0.3),
    "a fifth metal": Case(metallic=0.2, levels=10),
    "a metal": Case(metallic=1, roughness=0.4),
    "emissiveFactor": Case(intensity=0, emissive=(0.3, 0.8, 0.5)),
    "OrthographicCamera": Case(camera="orthographic"),
    "IntrinsicsCamera": Case(camera="intrinsics"),
    "face colours": Case(mesh="faces", color=(1.0, 1.0, 1.0, 1.0)),
    "points": Case(mesh="points", intensity=0, ambient=1.0, outline=0.15),
}
BACKGROUND = 0.2, 0.3, 0.5


def ball(case: Case) -> Any:
    mesh = trimesh.creation.icosphere(4 if case.mesh == "plain" else 1)
    if case.mesh == "faces":
        mesh.visual.face_colors = np.random.default_rng(1).integers(60, 256, (len(mesh.faces), 3))
    return mesh


def theirs(case: Case) -> dict[str, Any]:
    os.environ["PYOPENGL_PLATFORM"] = "egl"
    import pyrender as pr

    material = pr.MetallicRoughnessMaterial(
        baseColorFactor=case.color,
        metallicFactor=case.metallic,
        roughnessFactor=case.roughness,
        emissiveFactor=case.emissive,
    )
    source = ball(case)
    if case.mesh == "points":
        points = pr.Primitive(source.vertices, source.vertices, material=material, mode=0)
        mesh = pr.Mesh([points])
    elif case.mesh == "faces":
        mesh = pr.Mesh.from_trimesh(source, smooth=False)
        mesh.primitives[0].material = material
    else:
        mesh = pr.Mesh.from_trimesh(source, material=material)
    camera = {
        "perspective": pr.PerspectiveCamera(yfov=0.6, znear=1, zfar=10),
        "orthographic": pr.OrthographicCamera(xmag=1.2, ymag=1.2, znear=1, zfar=10),
        "intrinsics": pr.IntrinsicsCamera(fx=400, fy=380, cx=140, cy=130, znear=1, zfar=10),
    }[case.camera]
    shared = {"color": LIGHT_COLOR, "intensity": case.intensity}
    light = {
        "directional": pr.DirectionalLight(**shared),
        "point": pr.PointLight(**shared),
        "spot": pr.SpotLight(**shared, innerConeAngle=0.2, outerConeAngle=0.25),
    }[case.light]

    scene = pr.Scene(bg_color=BACKGROUND, ambient_light=[case.ambient] * 3)
    for node, pose in ((mesh, OBJECT_POSE), (camera, CAMERA_POSE), (light, LIGHT_POSE)):
        scene.add(node, pose=pose)
    offscreen = pr.OffscreenRenderer(*SIZE, point_size=9)
    image, depth = offscreen.render(scene)
    offscreen.delete()
    return {"image": image, "depth": depth, "projection": camera.get_projection_matrix(*SIZE)}


def ours(case: Case, projection: Any) -> Any:
    import renderer as r
    from renderer.scene.color import linear_from_srgb, srgb_from_linear

    source = ball(case)
    if case.mesh == "points":
        mesh = r.Mesh(source.vertices, normals=source.vertices)
    else:
        mesh = r.Mesh(source.vertices, source.faces)
    if case.mesh == "faces":
        mesh = mesh.with_face_colors(srgb_from_linear(source.visual.face_colors[:, :3] / 255))
    material = r.Material(
        diffuse=case.color,
        metallic=case.metallic,
        roughness=case.roughness,
        emissive=np.square(case.emissive),
    )
    camera = {
        "perspective": r.Camera.from_pose(CAMERA_POSE, fov=math.degrees(0.6), near=1, far=10),
        "orthographic": r.Camera.from_matrices(CAMERA_POSE, projection, SIZE),
        "intrinsics": r.Camera.from_opencv(
            [[400, 0, 140 - 0.5], [0, 380, 130 - 0.5], [0, 0, 1]],
            np.linalg.inv(CAMERA_POSE @ np.diag([1, -1, -1, 1])),
            SIZE,
        ),
    }[case.camera]
    shared = {"color": LIGHT_COLOR, "intensity": case.intensity / math.pi}
    aimed = {"direction": -LIGHT_POSE[:3, 2]}
    placed = {"position": LIGHT_POSE[:3, 3], "attenuation": (0, 0, 1)}
    cone = {"angle": math.degrees(0.25), "softness": 1 - 0.2 / 0.25}
    light = {
        "directional": r.DirectionalLight(**shared, **aimed),
        "point": r.PointLight(**shared, **placed),
        "spot": r.SpotLight(**shared, **aimed, **placed, **cone),
    }[case.light]
    scene = r.Scene(
        r.Object(mesh, matrix=OBJECT_POSE, material=material),
        camera=camera,
        lights=[light],
        lighting="ggx",
        shading="flat" if case.mesh == "faces" else "phong",
        ambient=case.ambient,
        background=linear_from_srgb(BACKGROUND),
        point_size=9,
    )
    with r.Offscreen(SIZE) as offscreen:
        return offscreen.render(scene, "depth")


def row(name: str, wanted: Any) -> tuple[str, bool]:
    from renderer.scene.color import srgb_from_linear

    case = CASES[name]
    frame = ours(case, wanted["projection"])
    drawn, theirs_drawn = frame.depth > 0, wanted["depth"] > 0
    both = drawn & theirs_drawn
    outline = np.count_nonzero(drawn != theirs_drawn) / np.count_nonzero(both)
    # pyrender encodes its surfaces by a power of 2.2, and leaves its background as it is given.
    as_srgb = 255 * srgb_from_linear((wanted["image"] / 255) ** 2.2)
    colors = frame.image[:, :, :3].astype(int)
    background = np.abs(colors - wanted["image"])[0, 0].max()
    levels = max(np.abs(colors - as_srgb)[both].mean(), background)
    # pyrender's depth is wrong under an orthographic camera: it undoes a perspective regardless.
    has_depth = case.camera != "orthographic"
    depth = np.median(np.abs(frame.depth[both] / wanted["depth"][both] - 1)) if has_depth else 0
    holds = levels <= case.levels and depth <= DEPTH_ERROR and outline <= case.outline
    cells = name, f"{levels:.1f}", f"{depth:.0e}" if has_depth else "", f"{outline:.1%}"
    return f"| {' | '.join(cells)} | {'yes' if holds else 'NO'} |", holds


def main(peers_python: str) -> int:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([peers_python, __file__, "--draw-into", folder], check=True)
        rows = [row(name, dict(np.load(Path(folder, f"{name}.npz")))) for name in CASES]
    print("\n| from pyrender | mean levels | depth | outline | holds |\n|---|---|---|---|---|")
    print(*(line for line, _ in rows), sep="\n")
    return int(not all(holds for _, holds in rows))


if __name__ == "__main__":
    if sys.argv[1] != "--draw-into":
        sys.exit(main(sys.argv[1]))
    for name, case in CASES.items():
        np.savez(Path(sys.argv[2], f"{name}.npz"), **theirs(case))

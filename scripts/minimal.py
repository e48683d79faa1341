"""A whole renderer on one screen: python scripts/minimal.py [MODEL.obj]

G picks Gouraud shading and P picks Phong shading. Move the mouse sideways to turn the model.
"""

import sys
from pathlib import Path

import glfw
import moderngl
import numpy as np
import pywavefront
from numpy.typing import NDArray
from pyrr import matrix44

ROOT = Path(__file__).resolve().parent.parent
EYE, LIGHT = (0.0, 1.0, 4.0), (3.0, 4.0, 5.0)  # positions in the world


def read_obj(path: Path) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return a position and a normal for each corner of each triangle."""
    obj = pywavefront.Wavefront(path, create_materials=True, encoding="latin-1")
    materials = [material for material in obj.materials.values() if material.vertices]
    if not materials:
        sys.exit(f"{path} has no faces")
    # pywavefront gives each corner a row that ends with its normal, if it has one, and then its
    # position.
    tables = [np.reshape(material.vertices, (-1, material.vertex_size)) for material in materials]
    positions = np.vstack([table[:, -3:] for table in tables])
    if all(material.has_normals for material in materials):
        return positions, np.vstack([table[:, -6:-3] for table in tables])
    # With no normals in the file, a vertex takes the sum of those of the triangles that meet there.
    a, b, c = positions[0::3], positions[1::3], positions[2::3]
    vertices, vertex_of_corner = np.unique(positions, axis=0, return_inverse=True)
    sums = np.zeros_like(vertices)
    np.add.at(sums, vertex_of_corner.ravel(), np.cross(b - a, c - a).repeat(3, axis=0))
    return positions, sums[vertex_of_corner.ravel()]


def upload(ctx: moderngl.Context, path: Path) -> dict[str, moderngl.VertexArray]:
    """Put the model in buffers on the GPU, and connect them to each pair of shaders."""
    positions, normals = read_obj(path)
    positions -= (positions.min(axis=0) + positions.max(axis=0)) / 2  # centred on the origin
    positions /= np.linalg.norm(positions, axis=1).max()  # and inside a sphere of radius 1
    attributes = {"a_Position": positions, "a_Normal": normals}
    buffers = [
        (ctx.buffer(array.astype("f4").tobytes()), "3f", name) for name, array in attributes.items()
    ]
    vertex_arrays = {}
    for shading in ("gouraud", "phong"):
        vert, frag = (
            (ROOT / f"shaders/minimal/{shading}.{stage}").read_text() for stage in ("vert", "frag")
        )
        vertex_arrays[shading] = ctx.vertex_array(
            ctx.program(vertex_shader=vert, fragment_shader=frag), buffers
        )
    return vertex_arrays


def draw(
    ctx: moderngl.Context, vertex_array: moderngl.VertexArray, size: tuple[int, int], degrees: float
) -> None:
    """Draw one frame, with the model turned about Y."""
    model = matrix44.create_from_axis_rotation((0.0, 1.0, 0.0), np.radians(degrees))
    view = matrix44.create_look_at(EYE, target=(0, 0, 0), up=(0, 1, 0))
    projection = matrix44.create_perspective_projection(
        fovy=30, aspect=size[0] / size[1], near=1, far=10
    )
    # Keeps normals at right angles to the surface, whatever the scale.
    normal = np.linalg.inv(model[:3, :3]).T
    uniforms = {"u_ModelMatrix": model, "u_ViewMatrix": view, "u_ProjectionMatrix": projection}
    uniforms |= {"u_NormalMatrix": normal, "u_CameraPosition": EYE, "u_LightPosition": LIGHT}
    for name, value in uniforms.items():
        # Pyrr's rows are GLSL's columns, so nothing is transposed.
        vertex_array.program[name] = np.ravel(value)
    ctx.viewport = (0, 0, *size)
    ctx.enable(moderngl.DEPTH_TEST)
    ctx.clear(0.2, 0.2, 0.2, 1.0)
    vertex_array.render(moderngl.TRIANGLES)


def main(path: Path) -> None:
    glfw.init()
    glfw.window_hint(glfw.CONTEXT_VERSION_MAJOR, 3)
    glfw.window_hint(glfw.CONTEXT_VERSION_MINOR, 3)
    glfw.window_hint(glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE)
    window = glfw.create_window(800, 600, "G: Gouraud, P: Phong", None, None) or sys.exit(
        "cannot open a window"
    )
    glfw.make_context_current(window)
    # A key that is pressed during a frame is not missed.
    glfw.set_input_mode(window, glfw.STICKY_KEYS, True)
    ctx = moderngl.get_context()
    vertex_arrays, shading = upload(ctx, path), "gouraud"
    while not glfw.window_should_close(window):
        if glfw.get_key(window, glfw.KEY_G):
            shading = "gouraud"
        if glfw.get_key(window, glfw.KEY_P):
            shading = "phong"
        size = glfw.get_framebuffer_size(window)
        if min(size) > 0:  # a minimised window has no pixels
            draw(ctx, vertex_arrays[shading], size, degrees=glfw.get_cursor_pos(window)[0] / 2)
        glfw.swap_buffers(window)
        glfw.wait_events()
    glfw.terminate()


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "assets/models/sphere.obj")

"""The same four actions in each tool, each written the fastest way that its public interface
allows.

Under the feature "materials", each draws a file's own materials and maps, with no environment.
A tool is imported only when it is made, since the peers live in an environment of their own.
"""

import json
import math
import os
from collections.abc import Sequence
from typing import Any, NamedTuple

FOV = 30
SKY = os.path.normpath(f"{__file__}/../../../assets/environments/sky.hdr")  # 1024 x 512, with a sun
METAL = {"metallic": 1, "roughness": 0.3}


class UnsupportedError(Exception):
    """The tool has no such feature."""


class Orbit(NamedTuple):
    """Where the camera goes round."""

    target: Sequence[float] = (0, 0, 0)
    distance: float = 6
    fov: float = FOV

    def eye_at(self, degrees: float) -> tuple[float, ...]:
        around, above = math.radians(degrees), math.radians(20)
        direction = (
            math.cos(above) * math.sin(around),
            math.sin(above),
            math.cos(above) * math.cos(around),
        )
        return tuple(
            start + self.distance * step for start, step in zip(self.target, direction, strict=True)
        )


ORBIT = Orbit(*json.loads(os.environ.get("BENCHMARK_ORBIT", "[]")))
eye_at = ORBIT.eye_at


class Renderer:
    def __init__(self, size: tuple[int, int], samples: int, feature: str) -> None:
        import renderer

        self.r, self.feature = renderer, feature
        self.offscreen = renderer.Offscreen(size, samples)

    def open(self, path: str) -> None:
        obj = self.r.Object(self.r.load(path))
        self.scene = self.r.Scene(obj, camera=self.r.Camera(target=ORBIT.target, fov=ORBIT.fov))
        if path.endswith((".gltf", ".glb")):  # which turns off the default environment
            self.scene.lighting = "ggx"
        if self.feature in ("flat", "gouraud"):
            self.scene.shading = self.feature
        elif self.feature.endswith("shadows"):
            self.scene.update(
                shadows=True, lights=[self.r.DirectionalLight(direction=(-1, -2, -1))]
            )
        elif self.feature == "transparency":
            obj.material = self.r.Material(opacity=0.5)
        elif self.feature == "environment":
            obj.material = self.r.Material(**METAL)
            self.scene.update(lighting="ggx", environment=SKY)
        elif self.feature.endswith("environment"):
            self.scene.environment = SKY

    def frame(self, degrees: float) -> Any:
        self.scene.camera.eye = eye_at(degrees)
        if self.feature == "depth":
            return self.offscreen.render(self.scene, "depth", image=False)
        return self.offscreen.render(self.scene)

    def save(self, degrees: float, path: str) -> None:
        self.frame(degrees).save(path)


class PyVista:
    def __init__(self, size: tuple[int, int], samples: int, feature: str) -> None:
        os.environ.setdefault("VTK_DEFAULT_OPENGL_WINDOW", "vtkEGLRenderWindow")
        import pyvista

        self.pv, self.feature, self.size = pyvista, feature, size
        pyvista.global_theme.multi_samples = samples
        lighting = "none" if feature.endswith(("shadows", "environment")) else "light kit"
        self.plotter = pyvista.Plotter(off_screen=True, window_size=list(size), lighting=lighting)
        self.plotter.render_window.SetMultiSamples(samples)
        if feature.endswith("shadows"):
            self.plotter.add_light(pyvista.Light(position=(3, 6, 3)))
            self.plotter.enable_shadows()
        elif feature == "transparency":  # its exact method, as ours is
            self.plotter.enable_depth_peeling(number_of_peels=16, occlusion_ratio=0)
        # Its quickest: the map made small, and spherical harmonics for the irradiance.
        elif feature.endswith("environment"):
            self.plotter.set_environment_texture(pyvista.read_texture(SKY), resample=True)
            self.plotter.renderer.UseSphericalHarmonicsOn()

    def open(self, path: str) -> None:
        if self.feature.startswith("materials"):
            (self.plotter.import_obj if path.endswith(".obj") else self.plotter.import_gltf)(path)
        else:
            self._add_white(self.pv.read(path))
        self.plotter.camera.view_angle = ORBIT.fov

    def _add_white(self, mesh: Any) -> None:
        opacity = 0.5 if self.feature == "transparency" else 1
        self.plotter.clear_actors()
        look = (
            {"pbr": True, **METAL}
            if self.feature == "environment"
            else {"opacity": opacity, "specular": 0.3}
        )
        self.plotter.add_mesh(
            mesh, color="white", smooth_shading=self.feature != "flat", render=False, **look
        )

    def frame(self, degrees: float) -> Any:
        from vtkmodules.vtkCommonCore import vtkFloatArray, vtkUnsignedCharArray

        self._aim(degrees)
        window, corners = self.plotter.render_window, (0, 0, self.size[0] - 1, self.size[1] - 1)
        window.Render()
        if self.feature == "depth":
            window.GetZbufferData(*corners, values := vtkFloatArray())
        else:
            window.GetRGBACharPixelData(*corners, 1, values := vtkUnsignedCharArray(), 0)
        return values

    def save(self, degrees: float, path: str) -> None:
        self._aim(degrees)
        self.plotter.render()
        self.plotter.screenshot(path)

    def _aim(self, degrees: float) -> None:
        self.plotter.camera.position, self.plotter.camera.focal_point = (
            eye_at(degrees),
            ORBIT.target,
        )
        self.plotter.camera.up, self.plotter.camera_set = (0, 1, 0), True
        self.plotter.renderer.ResetCameraClippingRange()


class F3D:
    def __init__(self, size: tuple[int, int], samples: int, feature: str) -> None:
        if samples or feature.endswith(("flat", "shadows", "depth")):
            raise UnsupportedError
        import f3d

        self.engine = f3d.Engine.create_egl()
        self.engine.window.size = size
        if feature == "transparency":
            self.engine.options.update(
                {"render.effect.blending.mode": "ddp", "model.color.opacity": 0.5}
            )
        # It keeps what it works out from a map on disk, so later runs are quicker.
        if feature == "environment":
            self.engine.options.update({"render.hdri.file": SKY, "render.hdri.ambient": True})
            self.engine.options.update(
                {f"model.material.{name}": float(value) for name, value in METAL.items()}
            )

    def open(self, path: str) -> None:
        if path.endswith((".fbx", ".dae", ".3mf", ".step")):
            self.engine.autoload_plugins()
        self.engine.scene.clear()
        self.engine.scene.add(path)

    def frame(self, degrees: float) -> Any:
        camera = self.engine.window.camera
        camera.position, camera.focal_point, camera.view_up, camera.view_angle = (
            eye_at(degrees),
            ORBIT.target,
            (0, 1, 0),
            ORBIT.fov,
        )
        self.image = self.engine.window.render_to_image()
        return self.image.content

    def save(self, degrees: float, path: str) -> None:
        self.frame(degrees)
        self.image.save(path)

    def thumbnail(self, path: str) -> None:
        self.engine.window.render_to_image().save(path)


class Pyrender:
    def __init__(self, size: tuple[int, int], samples: int, feature: str) -> None:
        # It always takes 4 samples, and does not sort triangles.
        if samples != 4 or feature.endswith(("transparency", "depth", "environment")):
            raise UnsupportedError
        os.environ["PYOPENGL_PLATFORM"] = "egl"
        import numpy
        import pyrender

        numpy.infty = numpy.inf  # noqa: NPY201 (its shadows need this name, which NumPy 2 dropped)
        self.pr, self.feature = pyrender, feature
        self.offscreen = pyrender.OffscreenRenderer(*size)

    def open(self, path: str) -> None:
        import trimesh

        self.scene = self.pr.Scene(ambient_light=(0.1, 0.1, 0.1))
        loaded = trimesh.load_scene(path, process=False)
        for pose, name in map(loaded.graph.get, loaded.graph.nodes_geometry):
            self.scene.add(
                self.pr.Mesh.from_trimesh(loaded.geometry[name], smooth=self.feature != "flat"),
                pose=pose,
            )
        self.camera = self.scene.add(
            self.pr.PerspectiveCamera(math.radians(ORBIT.fov), znear=ORBIT.distance / 120)
        )
        self.scene.add(self.pr.DirectionalLight(intensity=3))

    def frame(self, degrees: float) -> Any:
        from trimesh.transformations import euler_matrix

        pose = euler_matrix(math.radians(-20), math.radians(degrees), 0)
        pose[:3, 3] = eye_at(degrees)
        self.scene.set_pose(self.camera, pose)
        flags = self.pr.RenderFlags.SHADOWS_DIRECTIONAL if self.feature.endswith("shadows") else 0
        return self.offscreen.render(self.scene, flags)[0]

    def save(self, degrees: float, path: str) -> None:
        from PIL import Image

        Image.fromarray(self.frame(degrees)).save(path, compress_level=1)


TOOLS: dict[str, Any] = {"renderer": Renderer, "PyVista": PyVista, "F3D": F3D, "pyrender": Pyrender}

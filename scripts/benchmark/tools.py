"""The same four actions in each tool, each written the fastest way that its public interface allows.

A tool is imported only when it is made, since the peers live in an environment of their own.
"""

import math
import os
from typing import Any

FOV, DISTANCE = 30, 6
SKY = os.path.normpath(f"{__file__}/../../../assets/environments/sky.hdr")  # 1024 x 512, with a sun
METAL = {"metallic": 1, "roughness": 0.3}


class UnsupportedError(Exception):
    """The tool has no such feature."""


def eye_at(degrees: float) -> tuple[float, float, float]:
    around, above = math.radians(degrees), math.radians(20)
    flat = DISTANCE * math.cos(above)
    return flat * math.sin(around), DISTANCE * math.sin(above), flat * math.cos(around)


class Renderer:
    def __init__(self, size: tuple[int, int], samples: int, feature: str) -> None:
        import renderer

        self.r, self.feature = renderer, feature
        self.offscreen = renderer.Offscreen(size, samples)

    def open(self, path: str) -> None:
        obj = self.r.Object(self.r.load(path))
        self.scene = self.r.Scene(obj, camera=self.r.Camera(target=(0, 0, 0), fov=FOV))
        if self.feature in ("flat", "gouraud"):
            self.scene.shading = self.feature
        elif self.feature == "shadows":
            self.scene.update(shadows=True, lights=[self.r.DirectionalLight(direction=(-1, -2, -1))])
        elif self.feature == "transparency":
            obj.material = self.r.Material(opacity=0.5)
        elif self.feature == "environment":
            obj.material = self.r.Material(**METAL)
            self.scene.update(lighting="ggx", environment=SKY)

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
        lighting = "none" if feature in ("shadows", "environment") else "light kit"
        self.plotter = pyvista.Plotter(off_screen=True, window_size=list(size), lighting=lighting)
        self.plotter.render_window.SetMultiSamples(samples)
        if feature == "shadows":
            self.plotter.add_light(pyvista.Light(position=(3, 6, 3)))
            self.plotter.enable_shadows()
        elif feature == "transparency":  # its exact method, as ours is
            self.plotter.enable_depth_peeling(number_of_peels=16, occlusion_ratio=0)
        elif feature == "environment":  # its quickest: the map made small, and spherical harmonics for the irradiance
            self.plotter.set_environment_texture(pyvista.read_texture(SKY), resample=True)
            self.plotter.renderer.UseSphericalHarmonicsOn()

    def open(self, path: str) -> None:
        mesh = self.pv.read(path)
        opacity = 0.5 if self.feature == "transparency" else 1
        self.plotter.clear_actors()
        look = {"pbr": True, **METAL} if self.feature == "environment" else {"opacity": opacity, "specular": 0.3}
        self.plotter.add_mesh(mesh, color="white", smooth_shading=self.feature != "flat", render=False, **look)
        self.plotter.camera.view_angle = FOV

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
        self.plotter.camera.position, self.plotter.camera.focal_point = eye_at(degrees), (0, 0, 0)
        self.plotter.camera.up, self.plotter.camera_set = (0, 1, 0), True
        self.plotter.renderer.ResetCameraClippingRange()


class F3D:
    def __init__(self, size: tuple[int, int], samples: int, feature: str) -> None:
        if samples or feature in ("flat", "shadows", "depth"):
            raise UnsupportedError
        import f3d

        self.engine = f3d.Engine.create_egl()
        self.engine.window.size = size
        if feature == "transparency":
            self.engine.options.update({"render.effect.blending.mode": "ddp", "model.color.opacity": 0.5})
        if feature == "environment":  # it keeps what it works out from a map on disk, so later runs are quicker
            self.engine.options.update({"render.hdri.file": SKY, "render.hdri.ambient": True})
            self.engine.options.update({f"model.material.{name}": float(value) for name, value in METAL.items()})

    def open(self, path: str) -> None:
        self.engine.scene.clear()
        self.engine.scene.add(path)

    def frame(self, degrees: float) -> Any:
        camera = self.engine.window.camera
        camera.position, camera.focal_point, camera.view_up, camera.view_angle = (
            eye_at(degrees),
            (0, 0, 0),
            (0, 1, 0),
            FOV,
        )
        self.image = self.engine.window.render_to_image()
        return self.image.content

    def save(self, degrees: float, path: str) -> None:
        self.frame(degrees)
        self.image.save(path)


class Pyrender:
    def __init__(self, size: tuple[int, int], samples: int, feature: str) -> None:
        if samples != 4 or feature in (
            "transparency",
            "depth",
            "environment",
        ):  # it always takes 4, and does not sort triangles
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
        for mesh in trimesh.load_scene(path, process=False).geometry.values():
            self.scene.add(self.pr.Mesh.from_trimesh(mesh, smooth=self.feature != "flat"))
        self.camera = self.scene.add(self.pr.PerspectiveCamera(math.radians(FOV)))
        self.scene.add(self.pr.DirectionalLight(intensity=3))

    def frame(self, degrees: float) -> Any:
        from trimesh.transformations import euler_matrix

        pose = euler_matrix(math.radians(-20), math.radians(degrees), 0)
        pose[:3, 3] = eye_at(degrees)
        self.scene.set_pose(self.camera, pose)
        flags = self.pr.RenderFlags.SHADOWS_DIRECTIONAL if self.feature == "shadows" else 0
        return self.offscreen.render(self.scene, flags)[0]

    def save(self, degrees: float, path: str) -> None:
        from PIL import Image

        Image.fromarray(self.frame(degrees)).save(path, compress_level=1)


TOOLS: dict[str, Any] = {"renderer": Renderer, "PyVista": PyVista, "F3D": F3D, "pyrender": Pyrender}

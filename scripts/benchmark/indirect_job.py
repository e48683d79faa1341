"""Draw a scene of indirect_scenes.py in one tool: `python indirect_job.py TOOL SCENE.json SAMPLES
FRAMES OUT.npy`.

It saves the first frame's linear light, and prints the CPU seconds that each frame took.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

Draw = Callable[[list[float]], np.ndarray]  # from the eye to a picture


def one_bounce_ggx() -> Path:
    """Return a copy of ggx.glsl that loses light between microfacets, as Mitsuba's metal does."""
    from renderer.bundled import lighting_models

    path = Path(sys.argv[2]).with_name("one_bounce_ggx.glsl")
    path.write_text(lighting_models()["ggx"].read_text().replace("#define KEEPS_ENERGY", ""))
    return path


def ours(scene: dict, samples: int, indirect: str, denoise: bool) -> Draw:
    import renderer as r

    def placed(part: dict) -> r.Object:
        material, lighting = (
            {"diffuse": part.get("diffuse", 1), "emissive": part.get("emissive", 0)},
            None,
        )
        if "metal" in part:
            material, lighting = (
                material | {"metallic": 1, "roughness": part["metal"]},
                one_bounce_ggx(),
            )
        if "glass" in part:
            material |= {"transmission": 1, "ior": part["glass"], "roughness": 0}
        return r.Object(r.load(part["mesh"]).freeze(), material=material, lighting=lighting)

    own = r.Scene(
        map(placed, scene["objects"]), lighting="lambert", lights=[], ambient=0, background=0
    )
    own.update(
        size=(scene["size"],) * 2,
        bounces=scene["bounces"],
        samples=samples,
        indirect=indirect,
        denoise=denoise,
    )
    own.update(environment=scene.get("sky"), skybox="sky" in scene)
    offscreen = r.Offscreen()

    def draw(eye: list[float]) -> np.ndarray:
        own.camera = r.Camera(eye=eye, target=scene["target"], fov=scene["fov"])
        return offscreen.render(own, "linear", image=False).linear[:, :, :3]

    return draw


def mitsuba(scene: dict, samples: int, denoise: bool, variant: str) -> Draw:
    import mitsuba as mi

    mi.set_variant(variant)

    def rgb(value: list[float]) -> dict:
        return {"type": "rgb", "value": value}

    def shape(part: dict) -> dict:
        bsdf = {"type": "diffuse", "reflectance": rgb(part.get("diffuse"))}
        if "metal" in part:  # a white metal reflects everything at every angle, as this does
            bsdf = {
                "type": "roughconductor",
                "material": "none",
                "distribution": "ggx",
                "alpha": part["metal"] ** 2,
            }
        bsdf = {"type": "twosided", "both": bsdf}
        if "glass" in part:
            bsdf = {"type": "dielectric", "int_ior": part["glass"], "ext_ior": 1.0}
        glow = (
            {"emitter": {"type": "area", "radiance": rgb(part["emissive"])}}
            if "emissive" in part
            else {}
        )
        return {
            "type": "ply",
            "filename": part["mesh"],
            "face_normals": "flat" in part,
            "bsdf": bsdf,
            **glow,
        }

    def looking_from(eye: list[float]) -> object:
        return mi.ScalarTransform4f().look_at(eye, scene["target"], (0, 1, 0))

    integrator = {"type": "path", "max_depth": scene["bounces"] + 2}
    if denoise:
        integrator = {"type": "aov", "aovs": "albedo:albedo,normal:sh_normal", "inner": integrator}
    film = {
        "type": "hdrfilm",
        "width": scene["size"],
        "height": scene["size"],
        "rfilter": {"type": "box"},
    }
    sampler = {"type": "multijitter", "sample_count": min(samples, 256)}
    sensor = {"type": "perspective", "fov": scene["fov"], "film": film, "sampler": sampler}
    parts = {f"part{number}": shape(part) for number, part in enumerate(scene["objects"])}
    if "sky" in scene:  # its panorama starts half a turn from ours
        turned = mi.ScalarTransform4f().rotate((0, 1, 0), 180)
        parts["sky"] = {"type": "envmap", "filename": scene["sky"], "to_world": turned}
    loaded = mi.load_dict({"type": "scene", "integrator": integrator, "sensor": sensor, **parts})
    parameters, denoised = (
        mi.traverse(loaded),
        open_image_denoise(scene["size"]) if denoise else None,
    )

    def draw(eye: list[float]) -> np.ndarray:
        parameters["sensor.to_world"] = looking_from(eye)
        parameters.update()
        picture = np.mean(
            [np.array(mi.render(loaded, seed=seed)) for seed in range(-(-samples // 256))], axis=0
        )
        return denoised(picture) if denoised else picture

    return draw


def open_image_denoise(size: int) -> Callable[[np.ndarray], np.ndarray]:
    import pyoidn

    device = pyoidn.Device()
    device.commit()
    network, buffers = pyoidn.Filter(device, "RT"), []
    for name in ("color", "albedo", "normal", "output"):
        buffers.append(pyoidn.Buffer(device, size * size * 12))
        network.set_image(name, buffers[-1], pyoidn.OIDN_FORMAT_FLOAT3, size, size)
    network.set_bool("hdr", True)
    network.commit()

    def denoised(picture: np.ndarray, keep: object = device) -> np.ndarray:
        for buffer, part in zip(buffers, np.split(picture, 3, axis=2), strict=False):
            buffer.write(0, part.nbytes, part.tobytes())
        network.execute()
        result = bytearray(size * size * 12)
        buffers[3].read(0, len(result), result)
        return np.frombuffer(result, np.float32).reshape(size, size, 3)

    return denoised


def cycles(scene: dict, samples: int) -> Draw:
    """Of the matte scenes, with its own Open Image Denoise."""
    import bpy
    from mathutils import Matrix, Vector

    # And turned so that its panorama lies as ours does.
    z_up = Matrix([(0, 0, -1), (-1, 0, 0), (0, 1, 0)]).to_4x4()
    bpy.ops.wm.read_factory_settings(use_empty=True)
    own = bpy.context.scene
    for part in scene["objects"]:
        bpy.ops.wm.ply_import(filepath=part["mesh"])
        placed, material = bpy.context.object, bpy.data.materials.new("matte")
        placed.matrix_world = z_up
        placed.data.shade_flat() if "flat" in part else placed.data.shade_smooth()
        placed.data.materials.append(material)
        nodes = material.node_tree.nodes
        shader = nodes.new("ShaderNodeEmission" if "emissive" in part else "ShaderNodeBsdfDiffuse")
        shader.inputs["Color"].default_value = *part.get("emissive", part["diffuse"]), 1
        material.node_tree.links.new(shader.outputs[0], nodes["Material Output"].inputs["Surface"])
    if "sky" in scene:
        own.world = bpy.data.worlds.new("sky")
        tree = own.world.node_tree
        panorama = tree.nodes.new("ShaderNodeTexEnvironment")
        panorama.image = bpy.data.images.load(scene["sky"])
        tree.links.new(panorama.outputs[0], tree.nodes["Background"].inputs["Color"])
        own.world.cycles.sampling_method, own.world.cycles.sample_map_resolution = "MANUAL", 256
    own.camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
    own.camera.data.angle = np.radians(scene["fov"])
    own.render.engine, own.render.use_persistent_data = "CYCLES", True
    own.render.resolution_x = own.render.resolution_y = scene["size"]
    own.render.image_settings.file_format, own.render.image_settings.exr_codec = "OPEN_EXR", "NONE"
    own.render.filepath = str(Path(scene["objects"][0]["mesh"]).with_name("cycles.exr"))
    settings = {"samples": samples, "use_adaptive_sampling": False, "sample_clamp_indirect": 0}
    settings |= {
        "max_bounces": scene["bounces"],
        "diffuse_bounces": scene["bounces"],
        "pixel_filter_type": "BOX",
    }
    settings |= {"use_denoising": True, "denoising_prefilter": "NONE", "denoising_quality": "FAST"}
    for name, value in settings.items():
        setattr(own.cycles, name, value)

    def draw(eye: list[float]) -> np.ndarray:
        eye, target = z_up @ Vector(eye), z_up @ Vector(scene["target"])
        own.camera.location, own.camera.rotation_euler = (
            eye,
            (target - eye).to_track_quat("-Z", "Y").to_euler(),
        )
        bpy.ops.render.render(write_still=True)
        picture = np.empty((scene["size"], scene["size"], 4), np.float32)
        bpy.data.images.load(own.render.filepath).pixels.foreach_get(picture.ravel())
        return picture[::-1, :, :3]

    return draw


TOOLS: dict[str, Callable[[dict, int], Draw]] = {
    "path": lambda scene, samples: ours(scene, samples, "path", denoise=True),
    "path, not denoised": lambda scene, samples: ours(scene, samples, "path", denoise=False),
    "radiosity": lambda scene, samples: ours(scene, samples, "radiosity", denoise=False),
    "Mitsuba": lambda scene, samples: mitsuba(scene, samples, False, "llvm_ad_rgb"),
    "Mitsuba with OIDN": lambda scene, samples: mitsuba(scene, samples, True, "llvm_ad_rgb"),
    "Mitsuba scalar with OIDN": lambda scene, samples: mitsuba(scene, samples, True, "scalar_rgb"),
    "Cycles with OIDN": cycles,
}

if __name__ == "__main__":
    tool, scene_file, samples, frames, out = sys.argv[1:]
    scene = json.loads(Path(scene_file).read_text())
    draw, seconds = TOOLS[tool](scene, int(samples)), []
    for number, eye in enumerate(scene["turntable"][: int(frames)]):
        started = time.process_time()
        picture = draw(eye)
        seconds.append(time.process_time() - started)
        if not number:
            np.save(out, picture)
    print(json.dumps(seconds), flush=True)

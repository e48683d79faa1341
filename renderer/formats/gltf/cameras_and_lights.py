"""The cameras and the punctual lights that a file's nodes hold."""

import math

from renderer.formats.gltf.document import GltfDocument, Json, extension
from renderer.formats.models.faults import InvalidError
from renderer.scene.camera import Camera
from renderer.scene.lights import DirectionalLight, Light, PointLight, SpotLight
from renderer.scene.rig import ModelCamera

PUNCTUAL = "KHR_lights_punctual"


def read_cameras(document: GltfDocument, nodes: list[Json]) -> list[ModelCamera]:
    """Return them in the order of the file's list, given the node at each place."""
    found = []
    for place, node in enumerate(nodes):
        if "camera" in node:
            with document.optional("a camera"):
                given = document.item("cameras", node["camera"])
                found.append((node["camera"], _camera(given, node, place)))
    return [camera for _, camera in sorted(found, key=lambda pair: pair[0])]


def _camera(given: Json, node: Json, place: int) -> ModelCamera:
    projection = Camera.parse("projection", given["type"])
    lens = given[projection]
    is_perspective = projection == "perspective"
    size = Camera.parse("fov", math.degrees(lens["yfov"])) if is_perspective else abs(lens["ymag"])
    if not 0 < size < math.inf:
        raise InvalidError("it shows nothing")
    near = Camera.parse("near", lens.get("znear") or (None if is_perspective else 1e-20))
    far = Camera.parse("far", lens.get("zfar") or None)
    names = tuple(str(owner["name"]) for owner in (given, node) if owner.get("name"))
    return ModelCamera(names, place, projection, size, near, far)


def read_lights(document: GltfDocument, nodes: list[Json]) -> list[tuple[int, Light]]:
    document.json["lights"] = (extension(document.json, PUNCTUAL) or {}).get("lights", ())
    found = []
    for place, node in enumerate(nodes):
        if "extensions" in node and (held := extension(node, PUNCTUAL)):
            with document.optional("a light"):
                found.append((place, _light(document.item("lights", held["light"]))))
    return found


def _light(given: Json) -> Light:
    # glTF gives the irradiance, in lux or in candela at distance 1. Ours is pi times a light's
    # intensity.
    intensity = given.get("intensity", 1) / math.pi
    color = given.get("color", (1, 1, 1))
    if given["type"] == "directional":
        return DirectionalLight(color=color, intensity=intensity)
    values: Json = {"attenuation": (0, 0, 1), "range": given.get("range") or None}
    if given["type"] == "point":
        return PointLight(color=color, intensity=intensity, **values)
    inner = given["spot"].get("innerConeAngle", 0)
    outer = given["spot"].get("outerConeAngle", math.pi / 4)
    angle = min(max(math.degrees(outer), 0.1), 89)
    softness = min(max(1 - inner / outer, 0), 1)
    return SpotLight(color=color, intensity=intensity, angle=angle, softness=softness, **values)

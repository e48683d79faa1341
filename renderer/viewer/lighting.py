"""The lighting that is in use, which the scene may leave to defaults, and making it the scene's own
to edit it.
"""

from pathlib import Path

from renderer.errors import RendererError
from renderer.formats.images.cube_maps import face_files
from renderer.formats.images.prefiltered import prefiltered
from renderer.formats.sources import is_picture_name
from renderer.scene.default_lighting import with_default_lighting
from renderer.scene.lights import Light
from renderer.scene.scene import Scene
from renderer.viewer.state import State


def as_lit(scene: Scene) -> Scene:
    """Return a copy with the lighting model, environment and ambient light that it is drawn
    with.
    """
    # Which, with no environment, would be an error.
    return with_default_lighting(scene.replace(skybox=False))


def keep_lighting(scene: Scene) -> None:
    """Call this before an edit.

    A glTF model has GGX and the studio only until anything else is chosen.
    """
    if scene.environment is None and (lit := as_lit(scene)).environment:
        scene.update(lighting=lit.lighting, environment=lit.environment)


def lights_of(state: State) -> list[Light]:
    """Return the scene's lights, or a copy of the rig that stands in for them."""
    if state.scene.lights is None:
        return [light.replace() for light in state.rig]
    return state.scene.lights


def set_lights(state: State, lights: list[Light]) -> None:
    keep_lighting(state.scene)
    state.scene.lights = lights


def is_environment(path: Path) -> bool:
    try:
        return bool(face_files(path)) if path.is_dir() else is_picture_name(path.name)
    except RendererError:
        return False


def set_environment(state: State, environment: str | Path | None) -> None:
    scene = state.scene
    environment = Scene.parse("environment", environment)
    if environment:
        prefiltered(environment)  # a file that cannot be read leaves the scene as it is
    keep_lighting(scene)
    scene.update(
        environment=environment,
        skybox=isinstance(environment, Path) or (scene.skybox and bool(environment)),
    )
    state.changed()


def turn_environment(state: State, degrees: float) -> None:
    turned = state.scene.environment_rotate + degrees
    state.scene.environment_rotate = round((turned + 180) % 360 - 180, 3)
    state.changed(moving=True)

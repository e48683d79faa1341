"""What the keys and the panel's buttons do."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from renderer.bundled import SHADERS, lighting_models
from renderer.errors import RendererError
from renderer.glsl.roles import with_partners
from renderer.glsl.source import shown
from renderer.headless.declared import with_declared_parameters
from renderer.headless.variants import STAGES, choose_shaders, file_variant, is_shader, settings_for, settings_for_all
from renderer.scene.scene import Scene
from renderer.scene.settings import Settings
from renderer.viewer import navigation
from renderer.viewer.document import write_new
from renderer.viewer.state import ARRANGEMENTS, State

if TYPE_CHECKING:
    from renderer.viewer.app import Viewer

T = TypeVar("T")


def after(current: T | None, options: Sequence[T], step: int) -> T:
    """Return the option that is `step` on from the current one, going round."""
    return options[(options.index(current) + step) % len(options) if current in options else min(step, 0)]


def choose(state: State, **settings: Any) -> None:
    """Set the shading, lighting or stages of every object."""
    choose_shaders(state.scene, settings)
    state.changed()


def choose_shading(viewer: "Viewer", name: str) -> None:
    state = viewer.state
    state.comparison.on = False
    choose(state, shading=name)
    state.say(f"{name.title()} shading" + "; Backspace leaves your fragment shader" * bool(state.scene.frag))


def step_lighting(viewer: "Viewer", step: int) -> None:
    choose(viewer.state, lighting=(name := after(viewer.state.scene.lighting, list(lighting_models()), step)))
    viewer.state.say(f"{name} lighting")


def step_setting(viewer: "Viewer", step: int, name: str) -> None:
    """Give a setting of the scene or its camera the next value, or turn it on or off."""
    scene = viewer.state.scene
    owner: Settings = scene if name in scene.declared else scene.camera
    value = after(getattr(owner, name), getattr(owner.declared[name].kind, "options", (False, True)), step)
    owner.update(**{name: value})
    viewer.state.say(f"{name}: {value if isinstance(value, str) else 'on' if value else 'off'}")
    viewer.state.changed()


def shader_file(scene: Scene) -> Path | None:
    return scene.frag or scene.vert or (scene.lighting if isinstance(scene.lighting, Path) else None)


def use_shader(viewer: "Viewer", path: Path | None) -> None:
    """Draw with a file in place of the user's others, or with None go back to the stock shaders."""
    scene = viewer.state.scene
    settings = settings_for(path) if path else dict.fromkeys(STAGES)
    if isinstance(scene.lighting, Path):
        settings.setdefault("lighting", Scene.lighting)
    choose(viewer.state, **settings)
    viewer.state.say(path.name if path else "stock shaders")


def step_shader(viewer: "Viewer", step: int) -> None:
    """Go to the next shader in the current one's folder. With none in use, that is the bundled examples."""
    current = shader_file(viewer.state.scene)
    viewer.shader_folder = folder = current.parent if current else viewer.shader_folder or SHADERS / "examples"
    files = sorted(path for path in folder.glob("*") if is_shader(path) and path.is_file())
    programs = [roles for path in files if (roles := with_partners(path))]
    leaders = list(dict.fromkeys(roles.get("frag") or roles.get("vert") or roles.get("lighting") for roles in programs))
    if not any(leaders):
        raise RendererError(f"{shown(folder)}: this folder holds no shader")
    use_shader(viewer, after(current, list(filter(None, leaders)), step))


def drop(viewer: "Viewer", paths: Sequence[Path]) -> None:
    """A shader joins the comparison if there is one, and otherwise takes over the scene."""
    state, shaders = viewer.state, [path for path in paths if is_shader(path)]
    if models := [path for path in paths if path not in shaders]:
        viewer.document.open(models)
    if shaders and state.comparison.on:
        for variant in map(file_variant, shaders):
            if all(variant.settings != other.settings for other in state.comparison.variants):
                state.comparison.variants.append(variant)
        state.changed()
    elif shaders:
        choose(state, **settings_for_all(shaders))
        state.say(", ".join(path.name for path in shaders))


def toggle(viewer: "Viewer", name: str) -> None:
    setattr(viewer.state, name, not getattr(viewer.state, name))


def toggle_panel(viewer: "Viewer") -> None:
    viewer.state.panel = viewer.has_ui and not viewer.state.panel


def toggle_comparison(viewer: "Viewer") -> None:
    viewer.state.comparison.on ^= True
    viewer.state.changed()


def step_arrangement(viewer: "Viewer", step: int) -> None:
    comparison = viewer.state.comparison
    if comparison.on:
        comparison.arrangement = after(comparison.arrangement, ARRANGEMENTS, step)
    comparison.on = True
    viewer.state.changed()


def frame(viewer: "Viewer") -> None:
    camera = viewer.state.scene.camera
    try:
        navigation.frame(camera, viewer.layout().view())
    except RendererError:  # the way out of a camera that gives no view
        camera.update(eye=None, target=None, near=None, far=None)
    viewer.state.changed()


def look_from(viewer: "Viewer", step: int, around: float, above: float) -> None:
    """A step of -1 looks from the opposite side."""
    navigation.look_from(viewer.state.scene.camera, around + 180 * (step < 0 and not above), above * step)
    viewer.state.changed()


def save_picture(viewer: "Viewer") -> None:
    """Write what `render` would, with its alpha: the picture, or the sheet of a comparison."""
    from renderer.formats import pictures
    from renderer.gpu.readback import read_picture
    from renderer.gpu.shot import Shot
    from renderer.headless.compare import sheet_of

    layout, painter = viewer.up_to_date(), viewer.painter
    painter.gpu.start_frame()
    shots = [Shot(painter.gpu, scene, layout.size) for scene in layout.scenes()]
    canvases = [easel.draft_canvas for easel in painter.easels]  # the others may hold half-summed samples
    images = [painter.forgiving(partial(read_picture, *pair)) for pair in zip(shots, canvases, strict=True)]
    image = sheet_of(images, layout.variants) if layout.variants else images[0]
    _saved(viewer.state, write_new(viewer.document.paths, ".png", partial(pictures.save_picture, image)))


def save_scene(viewer: "Viewer") -> None:
    layout = viewer.up_to_date()
    scene = viewer.state.scene.replace(size=layout.area, camera=layout.camera(layout.area))
    if not viewer.painter.errors:  # values for shaders that are no longer in use would be an error to `render`
        scene = with_declared_parameters(scene)
    _saved(viewer.state, viewer.document.save(scene))


def _saved(state: State, path: Path) -> None:
    print(f"saved {shown(path)}", flush=True)
    state.say(f"saved {shown(path)}")

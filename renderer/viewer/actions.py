"""What the keys and the panel's buttons do."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from renderer.bundled import SHADERS, lighting_models
from renderer.errors import RendererError
from renderer.formats.sources import files_of
from renderer.glsl.roles import holds_shaders, with_partners
from renderer.glsl.source import shown
from renderer.headless.opening import sorted_inputs
from renderer.headless.variants import (
    Variant,
    choose_shaders,
    file_variant,
    settings_for,
    shading_variant,
    variants_named,
)
from renderer.scene.playback import clips_of
from renderer.scene.scene import ARRANGEMENTS, Scene
from renderer.scene.settings import Settings
from renderer.scene.shaders import STAGES
from renderer.scene.watch import Watch
from renderer.viewer import navigation
from renderer.viewer.document import Document
from renderer.viewer.layout import WindowLayout
from renderer.viewer.lighting import as_lit, is_environment, keep_lighting, set_environment
from renderer.viewer.state import State

T = TypeVar("T")


def after(current: T | None, options: Sequence[T], step: int) -> T:
    """Return the option that is `step` on from the current one, going round."""
    if current not in options:
        return options[0] if step > 0 else options[-1]
    return options[(options.index(current) + step) % len(options)]


def choose(state: State, **settings: Any) -> None:
    """Set the shading, lighting or stages of every object."""
    if "lighting" in settings:
        keep_lighting(state.scene)
    choose_shaders(state.scene, settings)
    state.scene.watch = None  # its line may no longer be in use
    state.changed()


def choose_shading(state: State, name: str) -> None:
    state.comparison.on = False
    choose(state, shading=name)
    advice = "; Backspace leaves your fragment shader" if state.scene.frag else ""
    state.say(shading_variant(name).label_in(state.scene) + advice)


def step_lighting(state: State, step: int) -> None:
    name = after(as_lit(state.scene).lighting, list(lighting_models()), step)
    choose(state, lighting=name)
    state.say(f"{name} lighting")


def step_setting(state: State, step: int, name: str) -> None:
    """Give a setting of the scene or its camera the next value, or turn it on or off."""
    scene = state.scene
    owner: Settings = scene if name in scene.declared else scene.camera
    options = getattr(owner.declared[name].kind, "options", (False, True))
    value = after(getattr(owner, name), options, step)
    owner.update(**{name: value})
    if isinstance(value, bool):
        value = "on" if value else "off"
    state.say(f"{name}: {value}")
    state.changed()


def set_view(state: State, view: str) -> None:
    state.scene.update(view=Scene.parse("view", view))
    state.changed()


def shader_file(scene: Scene) -> Path | None:
    return _leader(vars(scene))


def _leader(settings: Mapping[str, Any]) -> Path | None:
    """Return the file that stands for a program."""
    files = (settings.get(name) for name in ("frag", "vert", "tese", "lighting"))
    return next((path for path in files if isinstance(path, Path)), None)


def use_shader(state: State, path: Path | None) -> None:
    """Draw with a file in place of the user's others, or with None go back to the stock shaders."""
    scene = state.scene
    if not (path or scene.objects):
        raise RendererError(
            "with no model there is nothing for the stock shaders to draw; drop one on the window"
        )
    settings = settings_for(path) if path else {**dict.fromkeys(STAGES), "post": ()}
    if isinstance(scene.lighting, Path):
        settings.setdefault("lighting", Scene.lighting)
    choose(state, **settings)
    state.say(path.name if path else "stock shaders")


def step_shader(state: State, step: int) -> None:
    """Go to the next shader in the current one's folder.

    With none in use, that is the bundled examples.
    """
    current = shader_file(state.scene)
    folder = current.parent if current else state.shader_folder or SHADERS / "examples"
    state.shader_folder = folder
    files = sorted(path for path in folder.glob("*") if holds_shaders(path) and path.is_file())
    programs = [roles for path in files if (roles := with_partners(path))]
    leaders = list(dict.fromkeys(_leader(roles) for roles in programs))
    if not any(leaders):
        raise RendererError(f"{shown(folder)}: this folder holds no shader")
    use_shader(state, after(current, list(filter(None, leaders)), step))


def drop(state: State, document: Document, paths: Sequence[Path]) -> None:
    """A shader joins the comparison if there is one, and otherwise takes over the scene.

    A picture surrounds it.
    """
    if surroundings := [path for path in paths if is_environment(path)]:
        paths = [path for path in paths if path not in surroundings]
        if all(map(holds_shaders, paths)):  # beside a model, pictures are its textures
            set_environment(state, surroundings[0])
            document.files = document.files | files_of(state.scene)
    shaders = [path for path in paths if holds_shaders(path)]
    if models := [path for path in paths if path not in shaders]:
        document.open(models)
    if shaders and state.comparison.on:
        for variant in map(file_variant, shaders):
            if all(variant.settings != other.settings for other in state.comparison.variants):
                state.comparison.variants.append(variant)
        state.changed()
    elif shaders:
        needed, settings = sorted_inputs(
            shaders, include=state.scene.include, defines=state.scene.defines
        )
        choose(state, **settings)
        # It cannot take a canvas's place.
        if needed and not (models or state.scene.objects or "post" in settings):
            document.open(needed, partial(choose_shaders, settings=settings))
        state.say(", ".join(path.name for path in shaders))


def toggle(state: State, name: str) -> None:
    setattr(state, name, not getattr(state, name))


def start_first_clips(state: State) -> bool:
    """Give each model its first clip, unless one has been chosen. Return whether any got one."""
    movable = [obj for obj in state.scene.objects if clips_of(obj)]
    if not movable or any(obj.animation is not None for obj in movable):
        return False
    for obj in movable:
        obj.animation = 0
    state.changed()
    return True


def play(state: State) -> None:
    state.playing = start_first_clips(state) or not state.playing


def step_clock(state: State) -> None:
    start_first_clips(state)
    state.playing = False
    state.clock.advance(state.scene)
    state.changed()


def reset_clock(state: State) -> None:
    state.clock.reset(state.scene)
    state.changed()


def watch(state: State, watched: Watch | None) -> None:
    state.scene.watch = watched
    state.changed()


def toggle_source(state: State) -> None:
    state.source = state.has_ui and not state.source
    if state.tweaks.paths and not state.source:
        state.say(
            "the numbers that you dragged are still in use, and not in the file; E shows them", 6
        )
    state.changed()


def toggle_panel(state: State) -> None:
    state.panel = state.has_ui and not state.panel


def toggle_shadows(state: State) -> None:
    """The ground is nothing but shadows, so it goes and comes back with them."""
    scene = state.scene
    was_on = scene.shadows or scene.ground
    if was_on:
        state.had_ground = scene.ground
    scene.shadows = not was_on
    if state.had_ground:
        scene.ground = not was_on
    state.say(f"shadows: {'on' if scene.shadows else 'off'}")
    state.changed()


def toggle_flight(state: State) -> None:
    flight, camera = state.flight, state.scene.camera
    flight.on = not flight.on
    flight.held = set()
    state.spinning = False
    if flight.on:
        flight.widen(camera)
        state.say("flying: W, A, S, D move, Q and E sink and rise, a drag looks round; T lands", 5)
    else:
        flight.restore(camera)
        state.say("landed", 5)
    state.changed()


def step_history(state: State, document: Document, step: int) -> None:
    if document.history.step(step):
        state.say("undone" if step < 0 else "redone")
    else:
        state.say(f"nothing to {'undo' if step < 0 else 'redo'}")
    state.changed()


def ask_to_open(state: State) -> None:
    state.wants_to_open = state.has_ui


def own_variant(scene: Scene) -> list[Variant]:
    """Return the user's shader as a variant, if the scene has one."""
    path = shader_file(scene)
    settings = {name: getattr(scene, name) for name in (*STAGES, "lighting")}
    return [Variant(path.name, settings)] if path else []


def compare(state: State, on: bool) -> None:
    comparison = state.comparison
    comparison.on = on
    # With no model, a shading or a lighting has nothing to change.
    of_models = [
        variant
        for variant in comparison.variants
        if variant.settings and variant.settings.keys() <= {"shading", "lighting", "indirect"}
    ]
    if on and of_models and not state.scene.objects:
        others = [variant for variant in comparison.variants if variant not in of_models]
        comparison.variants = [*own_variant(state.scene), *others]
    elif on and state.scene.objects and len(comparison.variants) < 2:
        comparison.variants = variants_named("shadings")
    if on and not comparison.shown:
        state.say("drop another shader on the window, to compare it with this one", 5)
    state.changed()


def step_arrangement(state: State, step: int) -> None:
    comparison = state.comparison
    if comparison.on:
        comparison.arrangement = after(comparison.arrangement, ARRANGEMENTS, step)
    compare(state, True)


def frame(state: State, layout: WindowLayout) -> None:
    camera = state.scene.camera
    try:
        navigation.frame(camera, layout.view())
    except RendererError:  # the way out of a camera that gives no view
        camera.update(eye=None, target=None, near=None, far=None)
        state.scene.model_camera = None
    state.changed()


def look_from(state: State, step: int, around: float, above: float) -> None:
    """A step of -1 looks from the opposite side."""
    if step < 0 and not above:
        around += 180
    navigation.look_from(state.scene.camera, around, above * step)
    state.changed()

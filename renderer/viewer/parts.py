"""Hiding, isolating and framing the parts of a model."""

from collections.abc import Collection, Iterable

from renderer.render.inspect.picking import Hit
from renderer.scene.parts import find_triangle, name_of, part_bounds, parts_of
from renderer.scene.placement import Array, Bounds, transform_points, world_from_object
from renderer.scene.playback import posed
from renderer.scene.scene import Object
from renderer.scene.view import eye_and_target
from renderer.viewer import navigation
from renderer.viewer.viewport import Viewport
from renderer.viewer.words import object_name


def names_in(obj: Object) -> list[str]:
    return list(dict.fromkeys(map(name_of, parts_of(obj.mesh))))


def set_hidden(viewport: Viewport, obj: Object, names: Iterable[str]) -> None:
    viewport.hold_camera()
    obj.hide = tuple(names)
    viewport.state.changed()


def hide_at(viewport: Viewport, position: Array) -> None:
    """Hide the part that is seen at a position in the window, or the object if it is all
    one part.
    """
    if not (hit := viewport.inspector.hit_at(viewport.up_to_date(), position)):
        viewport.state.say("point at what to hide")
        return
    obj = viewport.state.scene.objects[hit.object]
    name = _part_at(obj, hit) if len(names_in(obj)) > 1 else None
    set_hidden(viewport, obj, [*obj.hide, name] if name else obj.hide)
    if not name:
        obj.visible = False
    viewport.state.say(f"{name or object_name(obj)} is hidden; Shift+K shows everything")


def _part_at(obj: Object, hit: Hit) -> str | None:
    if hit.triangle is not None:
        return find_triangle(obj, hit.triangle)[1]
    if (triangle := hit.drawn_triangle) is None:
        return None
    # A section's cap has a mesh of its own, with the names of the parts that it closes.
    return next(name_of(part) for part in hit.call.mesh.mesh.parts if triangle in part.triangles)


def show_everything(viewport: Viewport) -> None:
    for obj in viewport.state.scene.objects:
        if obj.hide or not obj.visible:
            set_hidden(viewport, obj, ())
            obj.visible = True


def corners_of(obj: Object, names: Collection[str], time: float) -> Array:
    """Return the eight corners of the box round some parts, in the world."""
    box = part_bounds(posed(obj, time).mesh, names)
    return transform_points(world_from_object(obj), box.corners[:, :3])


class PartsBox:
    """The corners of the box round some parts, kept for as long as those stay still."""

    def __init__(self) -> None:
        self._key: object = None
        self._corners: Array | None = None

    def corners(self, obj: Object, names: set[str], time: float) -> Array | None:
        time = 0 if obj.animation is None else time
        key = obj.mesh, names, obj.animation, time, world_from_object(obj).tobytes()
        if key != self._key:
            self._key = key
            self._corners = corners_of(obj, names, time)
        return self._corners


def frame_parts(viewport: Viewport, obj: Object, names: Collection[str]) -> None:
    """Fill the picture with some parts, from the same side."""
    layout = viewport.layout()
    scene = viewport.state.scene
    bounds = Bounds.of_points(corners_of(obj, names, scene.time))
    camera = layout.camera().replace()
    navigation.frame(camera, layout.view())
    navigation.place(scene.camera, *eye_and_target(camera, bounds, layout.size[0] / layout.size[1]))
    viewport.state.changed()

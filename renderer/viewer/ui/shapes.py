"""The controls of an object that is a built-in shape."""

from slimgui import imgui

from renderer.formats.shapes import is_shape, make_shape, shape_named, shape_path
from renderer.geometry.shapes import SHAPES
from renderer.scene.scene import Object
from renderer.viewer.ui.form import Form
from renderer.viewer.ui.sliders import slider
from renderer.viewer.viewport import Viewport

_FINEST = 128  # on the slider


def build_shape(viewport: Viewport, form: Form, obj: Object) -> None:
    if not (obj.mesh.path and is_shape(obj.mesh.path)):
        return
    name, resolution = old = shape_named(obj.mesh.path)
    if (picked := form.choice(form.label("shape"), name, list(SHAPES))) is not None:
        name = list(SHAPES)[picked]
    flags = imgui.SliderFlags.LOGARITHMIC | imgui.SliderFlags.ALWAYS_CLAMP
    least = SHAPES[name].least
    id_ = form.label("resolution")
    _, resolution = slider("int", id_, max(resolution, least), least, _FINEST, "%d", flags)
    form.explain("the quads round it, or along one side")
    if (name, resolution) != old:
        viewport.hold_camera()
        obj.mesh = make_shape(shape_path(name, resolution)).freeze()
        form.changed()

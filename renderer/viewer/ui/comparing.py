"""The controls of a comparison: its arrangement and its variants."""

from functools import partial

from slimgui import imgui

from renderer.bundled import lighting_models
from renderer.headless.variants import (
    INDIRECT,
    Variant,
    indirect_variant,
    lighting_variant,
    shading_variant,
)
from renderer.scene.scene import ARRANGEMENTS, SHADINGS
from renderer.viewer import actions
from renderer.viewer.state import State
from renderer.viewer.ui.form import Form
from renderer.viewer.ui.sliders import slider

_HINTS = {
    "side by side": "several variants of the scene, with one camera (C)",
    "wipe": "the variants in one picture; drag the lines between them (D)",
    "difference": "how far apart the last two variants are, amplified (D)",
}
_MOST_VARIANTS = 16


def build_arrangement(state: State, form: Form) -> None:
    comparison = state.comparison
    buttons = [("Off", "one picture (C)", partial(_arrange, state, None))]
    for name in ARRANGEMENTS:
        buttons.append((name.capitalize(), _HINTS[name], partial(_arrange, state, name)))
    lit = 1 + ARRANGEMENTS.index(comparison.arrangement) if comparison.on else 0
    form.buttons(*buttons, lit=lit)


def build_comparison(state: State, form: Form) -> None:
    comparison = state.comparison
    imgui.separator_text("Compare")
    build_arrangement(state, form)
    if not comparison.on:
        return
    options = [
        *map(shading_variant, SHADINGS),
        *map(lighting_variant, lighting_models()),
        *actions.own_variant(state.scene),
        *map(indirect_variant, INDIRECT),
    ]
    variants = comparison.variants
    for index, variant in enumerate(list(variants)):
        imgui.push_id(index)
        imgui.set_next_item_width(-imgui.get_frame_height() - imgui.get_style().item_spacing[0])
        picked = form.choice("##variant", variant.label, [option.label for option in options])
        if picked is not None:
            variants[index] = options[picked]
            state.changed()
        imgui.same_line()
        imgui.begin_disabled(len(variants) <= 2)
        others = variants[:index] + variants[index + 1 :]
        form.buttons(("x", "remove this variant", partial(_replace, state, others)))
        imgui.end_disabled()
        imgui.pop_id()
    if len(variants) < _MOST_VARIANTS:
        unused = [option for option in options if option not in variants]
        add = partial(_replace, state, [*variants, unused[-1] if unused else options[0]])
        form.buttons(("Add a variant", "or drop a shader file on the window", add))
    if comparison.arrangement == "difference":
        flags = imgui.SliderFlags.LOGARITHMIC | imgui.SliderFlags.ALWAYS_CLAMP
        id_ = form.label("gain")
        _, comparison.gain = slider("float", id_, comparison.gain, 1, 255, "x %.0f", flags)


def _arrange(state: State, arrangement: str | None) -> None:
    state.comparison.arrangement = arrangement or state.comparison.arrangement
    actions.compare(state, bool(arrangement))


def _replace(state: State, variants: list[Variant]) -> None:
    state.comparison.variants = variants
    state.changed()

"""What each finding says: what was seen, why it is wrong, and the usual mend."""

from typing import NamedTuple

from renderer.glsl.source import Line
from renderer.scene.placement import Array

# By the finding's code, and after a slash by which way it showed.
MESSAGES = {
    "mixed-spaces": (
        "The lighting changes when the model, the light and the camera are moved together. "
        "Some vectors that meet here are in different spaces. "
        "Bring the position, the normal, the light and the eye all into the world, "
        "or all into view space."
    ),
    "mixed-spaces/model": (
        "The lighting changes when the same shape is stored turned and its model matrix turns it "
        "back. A position that is used here is still in the model's own space. "
        "Multiply it by the matrix that the normal and the light go by."
    ),
    "normal-matrix/turn": (
        "When the model matrix turns and moves the model, the lit side goes astray. "
        "The normals must turn with the model, and must not be moved. "
        "Multiply them by mat3(transpose(inverse(model)))."
    ),
    "normal-matrix/scale": (
        "When the model is scaled more along one axis, its shading no longer fits its shape. "
        "The model matrix leans a normal the wrong way. "
        "Multiply normals by mat3(transpose(inverse(model)))."
    ),
    "not-normalized/interpolated": (
        "The surface is darker between vertices whose normals differ. "
        "An interpolated normal is shorter than 1, so its dot product is no cosine. "
        "Normalize it in the fragment shader."
    ),
    "not-normalized/scaled": (
        "The surface gets brighter or darker when the model is scaled. "
        "A matrix has changed the normal's length, so its dot product is no cosine. "
        "Normalize it after the matrix."
    ),
    "not-normalized/way": (
        "The lighting changes when the whole scene is made smaller. "
        "A vector to the light or the eye is used at its full length, so its dot product is no "
        "cosine. Normalize it first."
    ),
    "light-from-behind": (
        "There is a highlight where the light is behind the surface. "
        "Light that cannot reach a surface cannot be reflected by it. "
        "Make the specular term 0 where dot(N, L) <= 0."
    ),
    "negative-light": (
        "A light behind the surface makes it darker than no light does. "
        "N.L is below 0 there, so the diffuse term takes light away. "
        "Use max(dot(N, L), 0.0)."
    ),
    "reversed-light": (
        "The side that faces away from the light is the bright one. "
        "L must point from the surface to the light. "
        "Use lightPosition - position, and not the other way round."
    ),
    "misplaced-highlight/mirror": (
        "There is no highlight where the surface mirrors the light into the eye. "
        "L and V must both point away from the surface. "
        "Use dot(reflect(-L, N), V), or dot(N, normalize(L + V))."
    ),
    "misplaced-highlight/eye": (
        "The highlight stays on one spot of the surface when the eye moves. "
        "It is a reflection, so it depends on where it is seen from. "
        "Take V from the surface to the eye."
    ),
    "not-finite": (
        "Some pixels get a colour that is not a finite number, which drivers show differently. "
        "The usual causes are pow() or sqrt() of a negative number, and dividing by 0. "
        "Use max(x, 0.0) before the power or the root."
    ),
    "uninitialized": (
        "'{name}' is read before it is set. "
        "It is often 0 on one driver, and anything at all on the next. "
        "Give it a value where it is declared."
    ),
    "no-feeding": "However its inputs are fed, {fault}. Use --set or --bind for any that is wrong.",
    "fixed-light": "Its lighting ignores the scene's light, so most mistakes were not looked for.",
    "object-space": (
        "It lights the model in the model's own space. That is right until the model is scaled "
        "more along one axis, which changes the angles."
    ),
    "not-reciprocal": (
        "The {term} term changes when the light and the eye change places, even allowing for N.L. "
        "No real surface does that, and a path tracer's picture then depends on its method."
    ),
    "gains-energy": (
        "The {term} term returns {share:.0%} of the light that arrives. "
        "Between two such surfaces, light would grow with each bounce."
    ),
}


class Finding(NamedTuple):
    key: str  # of MESSAGES
    line: Line | None = None
    evidence: dict[str, Array] = {}  # noqa: RUF012
    details: dict[str, object] = {}  # noqa: RUF012
    is_note: bool = False

    @property
    def code(self) -> str:
        return self.key.partition("/")[0]

    @property
    def message(self) -> str:
        return MESSAGES[self.key].format(**self.details)

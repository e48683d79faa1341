"""How much a Collada effect hides what is behind it.

The rule is under "Determining Transparency" in the specification. <transparent> is a colour or a
texture, white if absent, and <transparency> multiplies it. The `opaque` attribute says whether its
alpha or its luminance counts, and whether one or zero is opaque.
"""

from collections.abc import Collection

import numpy as np

from renderer.formats.collada.effects import Effect

_LUMINANCE = (0.212671, 0.715160, 0.072169)


def opacity_of(effect: Effect, backwards: bool) -> float:
    """Return the constant, which a texture under <transparent> multiplies."""
    mode = _mode(effect) or "A_ONE"
    if effect.texture("transparent") is not None:
        return 1 if mode.endswith("ZERO") or backwards else min(_amount(effect), 1) or 1
    color = effect.value("transparent")
    if color is None and effect.value("transparency") is None:
        return 1
    color = np.ones(4) if color is None or len(color) < 3 else np.append(color, 1)
    if backwards and mode == "A_ONE":
        return float(np.clip(1 - color[3] * _amount(effect), 0, 1)) or 1
    share = (color[:3] @ _LUMINANCE if mode.startswith("RGB") else color[3]) * _amount(effect)
    return float(np.clip(1 - share if mode.endswith("ZERO") else share, 0, 1))


def map_is_inverted(effect: Effect) -> bool:
    return (_mode(effect) or "").endswith("ZERO")


def are_backwards(effects: Collection[Effect]) -> bool:
    """Tell whether a file means "not transparent" by a <transparency> of 0.

    Collada 1.4.0 had no `opaque` attribute, and its exporters did. A later one shows it by having
    most of its materials invisible.
    """
    zeros = [own for own in effects if _amount(own) == 0 and _mode(own) in (None, "A_ONE")]
    is_old = any(own.term("transparent") is not None and not _mode(own) for own in zeros)
    return is_old or len(zeros) > len(effects) / 2


def _mode(effect: Effect) -> str | None:
    transparent = effect.term("transparent")
    return None if transparent is None else transparent.get("opaque")


def _amount(effect: Effect) -> float:
    amount = effect.value("transparency")
    return 1 if amount is None else float(amount[0])

"""The bundled environments, for make_assets.py: a photographer's studio, and a sky with a sun."""

import numpy as np
from imagecodecs import rgbe_encode

from renderer.geometry.panorama import directions, solid_angles


def towards(around: float, above: float) -> np.ndarray:
    """Degrees as `orbit` takes them: from +Z towards +X, and up from the horizon."""
    around, above = np.radians([around, above])
    return np.array([np.sin(around) * np.cos(above), np.sin(above), np.cos(around) * np.cos(above)])


def smooth(low: float, high: float, x: np.ndarray) -> np.ndarray:
    t = np.clip((x - low) / (high - low), 0, 1)[..., None]
    return t * t * (3 - 2 * t)


def softbox(d: np.ndarray, centre: np.ndarray, half_width: float, half_height: float) -> np.ndarray:
    """A rectangle of light at distance 1, a little brighter in its middle."""
    right = np.cross([0, 1, 0], centre)
    right /= np.linalg.norm(right)
    depth = np.maximum(d @ centre, 1e-6)
    x, y = np.abs(d @ right) / depth, np.abs(d @ np.cross(centre, right)) / depth
    inside = smooth(half_width + 0.02, half_width - 0.02, x) * smooth(
        half_height + 0.02, half_height - 0.02, y
    )
    return inside * (1 - 0.3 * smooth(0, 1.4, np.hypot(x / half_width, y / half_height)))


def lamp(
    d: np.ndarray, centre: np.ndarray, degrees: float, strength: tuple[float, float, float]
) -> np.ndarray:
    """A disc that is as bright as a directional light of some strength."""
    disc = smooth(1.25 * degrees, 0.75 * degrees, np.degrees(np.arccos(np.clip(d @ centre, -1, 1))))
    return disc * np.pi * np.array(strength) / (disc[:, :, 0].sum(axis=1) @ solid_angles(len(d)))


def studio() -> np.ndarray:
    d = directions(256).astype(float)
    height = d[:, :, 1]
    room = (
        0.2
        + 0.1 * smooth(-0.6, -1, height)
        - 0.08 * smooth(-0.25, -0.05, height)
        + 0.22 * smooth(-0.02, 0.7, height)
    )
    light = room * np.array([1, 1, 1.03])
    light += softbox(d, towards(30, 80), 0.5, 0.3) * 2.2
    light += softbox(d, towards(-50, 18), 0.22, 0.36) * np.array([4.2, 4.0, 3.7])
    light += softbox(d, towards(95, 15), 0.3, 0.3) * np.array([2.3, 2.5, 2.8])
    light += softbox(d, towards(25, 8), 0.4, 0.14) * 1.2
    light += softbox(d, towards(175, 25), 0.08, 0.45) * 5
    light += softbox(d, towards(240, 22), 0.08, 0.45) * 4
    return light + lamp(d, towards(-15, 48), 2.5, (0.4, 0.385, 0.36))


def waves(p: np.ndarray, seed: int) -> np.ndarray:
    """Noise from about -1 to 1, as a sum of ever shorter plane waves."""
    random, total = np.random.default_rng(seed), 0
    for frequency in 1.17 ** np.arange(22):
        total = (
            total
            + np.sin(frequency * p @ random.normal(size=p.shape[-1]) + random.uniform(0, 7))
            / frequency**0.8
        )
    return total / 2.5


def sky() -> np.ndarray:
    d, sun = directions(512).astype(float), towards(-25, 38)
    height = d[:, :, 1]
    haze = np.exp(-4.5 * np.abs(height))[..., None]
    air = (1 - haze) * np.array([0.09, 0.2, 0.5]) + haze * np.array([0.55, 0.63, 0.72])
    air += np.exp(7 * (d @ sun - 1))[..., None] * np.array([0.5, 0.42, 0.28])
    density = waves(d[:, :, ::2] / (np.abs(height)[..., None] + 0.18), 5)
    cover = smooth(0.15, 0.7, density) * smooth(0.02, 0.2, height)
    air += cover * (0.95 - 0.3 * smooth(0.5, 1.3, density) - air)
    hills = 0.035 + 0.03 * waves(1.5 * d[:, :, ::2], 2)
    land = (
        np.array([0.15, 0.135, 0.09])
        * (1 + 0.2 * waves(2 * d[:, :, ::2] / (np.abs(height)[..., None] + 0.1), 3))[..., None]
    )
    land += np.exp(-14 * np.maximum(hills - height, 0))[..., None] * (
        np.array([0.24, 0.3, 0.37]) - land
    )
    return (
        land
        + smooth(-0.004, 0.004, height - hills) * (air - land)
        + lamp(d, sun, 0.8, (0.85, 0.78, 0.66))
    )


def environments() -> dict[str, bytes]:
    return {
        f"{make.__name__}.hdr": bytes(rgbe_encode(make().astype(np.float32)))
        for make in (studio, sky)
    }

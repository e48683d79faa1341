import numpy as np
import pytest
from paper import ball, interior

import renderer as r
from renderer.bundled import ASSETS
from renderer.headless.frame import PASSES
from renderer.testing.comparison import as_picture, compare
from renderer.testing.fixtures import SIZE
from renderer.testing.numbers import compare_numbers


def still_life(model):
    """A model, and beside it a bead that is about 4 pixels across."""
    subject = r.Object(
        r.load(ASSETS / "models" / model), material=r.Material(specular=0.5, shininess=32)
    )
    bead = r.Object(ball()[0], scale=0.02, translate=(1.6, 0, 0))
    camera = r.Camera(eye=(0, 2, 6), target=subject.mesh.bounds().mean(axis=0))
    return r.Scene(
        subject, bead, camera=camera, lights=[r.DirectionalLight(direction=(-1, -1, -2))], size=SIZE
    )


CHANGES = {
    "gouraud for phong": lambda scene: scene.update(shading="gouraud"),
    "phong for blinn-phong": lambda scene: scene.update(lighting="phong"),
    "a light 5% dimmer": lambda scene: scene.lights[0].update(intensity=0.95),
    "shininess 32 to 40": lambda scene: scene.objects[0].material.update(shininess=40),
    "a 2 degree turn": lambda scene: scene.objects[0].update(rotate=(2, 0, 0)),
    "a missing small part": lambda scene: scene.objects.pop(),
    "no anti-aliasing": lambda scene: scene.update(samples=0),
}


@pytest.mark.parametrize("model", ["knot.obj", "vase.obj", "sphere.obj"])
@pytest.mark.parametrize("change", CHANGES)
def test_real_changes_fail(render_offscreen, model, change):
    scene = still_life(model)
    before = render_offscreen.render(scene).image
    CHANGES[change](scene)
    after = render_offscreen.render(scene).image
    assert not compare(before, after) and not compare(after, before)


@pytest.fixture
def disc():
    y, x = np.mgrid[:60, :80]
    return as_picture(np.where(np.hypot(x - 40, y - 30) < 20, 200, 50).astype(np.uint8))


def test_rounding_and_stray_samples_pass_unless_exact(disc):
    noisy = disc.copy()
    noisy[:, :, :3] += np.random.default_rng(1).integers(0, 2, (60, 80, 3), np.uint8)
    noisy[[10, 30, 50, 5], [40, 20, 40, 5], :3] = 120
    assert compare(disc, noisy)
    assert compare(disc, noisy, exact=True).count == np.any(disc != noisy, axis=2).sum()


@pytest.mark.parametrize(
    ("where", "channel", "by", "count"),
    [
        (np.s_[2:5, 70:73], 2, 2, 9),
        (np.s_[3, 10:16], 0, 40, 6),
        (np.s_[:2, :2], 1, 40, 4),
        (np.s_[9, 9:12], 3, -40, 3),
    ],
)
def test_a_faint_patch_and_a_thin_line_are_found_to_the_pixel(disc, where, channel, by, count):
    changed = disc.astype(int)
    changed[(*where, channel)] += by
    changed = changed.astype(np.uint8)
    comparison = compare(disc, changed)
    assert not comparison and comparison.count == count and comparison.changed[where].all()
    assert compare(disc, changed, max_pixels=count) and not compare(
        disc, changed, max_pixels=count - 1
    )
    assert compare(disc, changed, tolerance=abs(by))


def test_a_sprinkle_of_points_is_a_change(disc):
    sprinkled = disc.copy()
    sprinkled[::6, ::6, :3] = 255
    assert compare(disc, sprinkled).count == 10 * 14


def test_colour_counts_as_much_as_it_shows_only_where_alpha_is_coverage(disc):
    disc[:, :, 3] = 1
    inverted = disc ^ np.array([255, 255, 255, 0], np.uint8)
    assert compare(disc, inverted)
    assert not compare(disc, inverted, alpha_is_coverage=False)


@pytest.mark.parametrize("same_driver", [True, False])
def test_colour_under_no_alpha_counts(disc, same_driver):
    disc[:, :, 3] = 0
    assert compare(disc, np.zeros_like(disc), same_driver=same_driver).count == 60 * 80


def test_the_message_says_how_many_how_much_and_where(disc):
    changed = disc.copy()
    changed[2:6, 10:15, 0] += 5
    changed[3, 12, 0] += 20
    assert str(compare(disc, changed)) == (
        "20 of 4,800 pixels differ (0.42%), by 6.0 of 255 levels on average and 25 at most, "
        "within x 10..14, y 2..5 from the top left\n"
        "worst at x 12, y 3: expected RGBA (50, 50, 50, 255), got (75, 50, 50, 255)"
    )


def test_sizes_that_differ_fail_whatever_is_allowed(disc):
    comparison = compare(disc, disc[:50], max_pixels=10**6)
    assert not comparison and str(comparison) == "the sizes differ: expected 80x60, got 80x50"
    assert comparison.difference().shape == (60, 80, 4)


def test_on_one_driver_a_single_pixel_beyond_rounding_fails(disc):
    rounded, changed = disc.copy(), disc.copy()
    rounded[:, :, :3] += 1
    changed[10, 40, 1] += 2  # on the edge, where another driver would be forgiven far more
    assert compare(disc, rounded, same_driver=True) and compare(disc, changed)
    assert compare(disc, changed, same_driver=True).count == 1


def specks(count, colour):
    def spoil(rgb, y, x):
        is_lit = rgb.max(axis=2) > 100
        places = np.random.default_rng(2).permutation(np.argwhere(is_lit & interior(is_lit, 2)))
        rgb[tuple(places[:count].T)] = colour
        return rgb

    return spoil


SPOILERS = {
    "stripes": lambda rgb, y, x: rgb + 12 * (x // 2 % 2),
    "faint stripes": lambda rgb, y, x: rgb + 6 * (y % 2),
    "grain": lambda rgb, y, x: rgb + np.random.default_rng(3).normal(0, 3, x.shape).round(),
    "banding": lambda rgb, y, x: (rgb / 8).round() * 8,
    "specks": specks(175, (255, 0, 255)),
    "a NaN": specks(1, 0),
}


@pytest.mark.parametrize("fault", SPOILERS)
def test_patterns_fail_even_across_drivers(render_offscreen, fault):
    frame = render_offscreen.render(still_life("vase.obj"), "id")
    spoiled, on_model = frame.image.copy(), frame.id == 1
    y, x = np.indices(on_model.shape)[..., None]
    spoiled[on_model, :3] = SPOILERS[fault](frame.image[:, :, :3].astype(int), y, x).clip(0, 255)[
        on_model
    ]
    assert not compare(frame.image, spoiled) and not compare(spoiled, frame.image)


def test_a_patch_two_levels_off_is_forgiven_only_where_there_is_texture(disc):
    textured = disc.copy()
    textured[:, :, :3] += np.random.default_rng(4).integers(0, 20, (60, 80, 1), np.uint8)
    patch = np.zeros_like(disc)
    patch[29:32, 39:42, :3] = 2
    assert compare(textured, textured + patch) and not compare(disc, disc + patch)


@pytest.fixture
def busy():
    """Every pixel is unlike its neighbours, as in a fine texture."""
    return np.random.default_rng(5).integers(40, 160, (60, 80), np.uint8)


@pytest.mark.parametrize(("side", "by"), [(5, 2), (3, 8)])
def test_light_that_is_added_counts_however_busy_the_picture_is(busy, side, by):
    added, moved = busy.copy(), busy.copy()
    added[20 : 20 + side, 30 : 30 + side] += by
    moved[20 : 20 + side, 30 : 30 + side : 2] += by
    moved[20 : 20 + side, 31 : 30 + side : 2] -= by
    assert compare(as_picture(busy), as_picture(added)).count == side**2
    assert compare(as_picture(busy), as_picture(moved))


def test_banding_fails_where_noise_of_the_same_size_passes(busy):
    banded = (busy + 4) // 8 * 8
    noisy = busy + np.random.default_rng(6).permutation((banded - busy).ravel()).reshape(busy.shape)
    assert not compare(as_picture(busy), as_picture(banded)) and compare(
        as_picture(busy), as_picture(noisy)
    )


def test_white_specks_fail_on_a_busy_picture(busy):
    specked = busy.copy()
    specked[10:50:10, 20] = 255
    assert compare(as_picture(busy), as_picture(specked)).count == 4


@pytest.mark.parametrize("same_driver", [True, False])
@pytest.mark.parametrize("name", PASSES)
def test_passes_are_compared_as_numbers(render_offscreen, name, same_driver):
    scene = still_life("vase.obj").replace(size=(160, 90))
    values = getattr(render_offscreen.render(scene, name, image=False), name)

    def passes(actual, expected=values, **limits):
        return compare_numbers(name, expected, actual, same_driver=same_driver, **limits).passed

    assert passes(values.copy()) and not passes(values * 2) and not passes(values[1:])
    if values.dtype.kind == "f":
        rounded, broken = values * np.float32(1.00001), values.copy()
        broken[45, 80] = np.nan
        assert passes(rounded) and not passes(rounded, exact=True)
        assert not passes(values * 1.05) and passes(values * 1.05, rtol=0.3)
        assert not passes(broken) and passes(broken, max_pixels=9) and passes(broken, broken.copy())


def test_light_above_white_counts():
    bright = np.full((8, 8, 4), (5, 5, 5, 1), np.float32)
    assert "expected [5. 5. 5. 1.], got [6. 5. 5. 1.]" in str(
        compare_numbers("linear", bright, np.add(bright, (1, 0, 0, 0)))
    )


def test_a_sample_that_changes_sides_is_forgiven_on_a_black_background_too(disc):
    disc[disc == 50] = 0
    wider = disc.copy()
    wider[10, 40, :3] = 230  # just outside, and brighter than its neighbours, as a rim can be
    assert disc[10, 40, 0] == 0 and compare(disc, wider) and compare(wider, disc)

import numpy as np
import paper
import pytest

import renderer as r

SHADINGS = ("flat", "gouraud", "phong")
NOISE = (
    np.random.default_rng(0)
    .permutation(np.arange(32 * 32 * 3) % 256)
    .astype(np.uint8)
    .reshape(32, 32, 3)
)
SLANT = [r.DirectionalLight(direction=(-0.6, -0.3, -0.74))]


def plain(*values):
    return np.full((4, 4, len(values)), values, np.uint8)


def sheet(mesh=None, **material):
    return r.Object(
        mesh or paper.square(), material=r.Material(**{"diffuse": 1, "specular": 0} | material)
    )


@pytest.mark.parametrize("samples", [0, 4, 16])
@pytest.mark.parametrize(
    "pixels", [NOISE, NOISE[:, :, :1], NOISE.astype(np.uint16) * 257], ids=["rgb", "grey", "deep"]
)
def test_an_unlit_texture_keeps_its_bytes(offscreen, request, pixels, samples):
    if samples == 16:  # some lie 1/32 of a pixel from a texel's edge
        request.getfixturevalue("fine_grid")
    image = offscreen.render(
        paper.head_on(sheet(diffuse_map=pixels, unlit=True), samples=samples)
    ).image
    assert (image[:, :, :3] == NOISE[:, :, : pixels.shape[2]]).all()


@pytest.mark.parametrize("shading", SHADINGS)
def test_colour_maps_are_srgb_and_read_per_fragment(offscreen, shading):
    obj = sheet(
        diffuse=0.5,
        diffuse_map=NOISE,
        specular=0.25,
        specular_map=NOISE[::-1],
        emissive=0.2,
        emissive_map=NOISE[:, ::-1],
    )
    texels = paper.decode(NOISE / 255)
    color = paper.linear(offscreen, paper.head_on(obj, shading=shading))[:, :, :3]
    assert (
        np.abs(color - (0.5 * texels + 0.25 * texels[::-1] + 0.2 * texels[:, ::-1])).max() < 0.003
    )


@pytest.mark.parametrize("shading", SHADINGS)
@pytest.mark.parametrize(
    ("name", "value"), [("shininess", 50), ("roughness", 1), ("metallic", 1), ("opacity", 1)]
)
def test_other_maps_are_linear_factors(offscreen, shading, name, value):
    settings = {
        "shading": shading,
        "lights": SLANT,
        "lighting": "blinn-phong" if name == "shininess" else "ggx",
    }
    full, mapped, scaled = (
        paper.linear(
            offscreen,
            paper.head_on(
                sheet(specular=1, **{"metallic": float(name == "roughness")} | material), **settings
            ),
        )
        for material in (
            {name: value},
            {name: value, f"{name}_map": plain(102)},
            {name: 0.4 * value},
        )
    )
    assert np.abs(mapped - scaled).max() < 0.002 < 0.05 < np.abs(mapped - full).max()


def test_scale_offset_and_clamp(offscreen):
    def render(**place):
        scene = paper.head_on(
            sheet(diffuse_map=r.Texture(pixels=NOISE, **place), unlit=True), size=(64, 64)
        )
        return offscreen.render(scene).image[:, :, :3]

    assert (
        render(scale=2, offset=(0.25, 0)) == np.tile(np.roll(NOISE, -8, axis=1), (2, 2, 1))
    ).all()
    assert (render(scale=2, clamp=True) == np.pad(NOISE, ((32, 0), (0, 32), (0, 0)), "edge")).all()


def test_a_distant_checkerboard_is_linear_mid_grey(offscreen):
    checks = (np.indices((512, 512)).sum(axis=0) % 2 * 255).astype(np.uint8)
    color = paper.linear(
        offscreen, paper.head_on(sheet(diffuse_map=checks, unlit=True), size=(30, 30))
    )
    assert np.abs(color[:, :, :3] - 0.5).max() < 0.01


def test_stripes_stay_sharp_on_a_surface_seen_edge_on(offscreen):
    stripes = np.broadcast_to((np.arange(256) // 16 % 2 * 255).astype(np.uint8), (256, 256))
    obj = sheet(diffuse_map=stripes, unlit=True)
    obj.scale = 1, 1 / 16, 1  # trilinear filtering alone would read a mipmap that is all grey
    row = paper.linear(offscreen, paper.head_on(obj, size=(128, 128)))[64, :, 0]
    assert row[4::16].max() < 0.1 and row[12::16].min() > 0.9


@pytest.mark.parametrize("maps", [{"normal_map": plain(128, 128, 255)}, {"height_map": plain(77)}])
def test_a_flat_map_changes_nothing(offscreen, maps):
    mesh, _ = paper.ball()
    mesh.uvs = mesh.positions[:, :2]
    bare, mapped = (
        paper.linear(offscreen, r.Scene(sheet(mesh, specular=1, **m), size=(64, 64)))
        for m in ({}, maps)
    )
    assert np.abs(bare - mapped).max() < 1e-4


@pytest.mark.parametrize("mirror", [(1, 1), (-1, 1), (1, -1)])
def test_a_normal_map_follows_the_texture_coordinates(offscreen, mirror):
    mesh = paper.square()
    mesh.uvs = mesh.uvs * mirror
    scene = paper.head_on(sheet(mesh, normal_map=plain(192, 160, 233)), lights=SLANT)
    N = paper.unit(np.array([64, 32, 105]) * (*mirror, 1))
    assert paper.linear(offscreen, scene)[16, 16, 0] == pytest.approx(
        -N @ paper.unit(SLANT[0].direction), abs=0.003
    )


def test_a_height_map_tilts_the_normal_downhill(offscreen):
    ramp = np.broadcast_to(np.linspace(0, 65535, 256).astype(np.uint16), (256, 256))
    # 1% of the width, times 50.
    scene = paper.head_on(sheet(height_map=r.Texture(pixels=ramp, strength=50)))
    assert offscreen.render(scene, "normal").normal[16, 16] == pytest.approx(
        paper.unit([-0.5, 0, 1]), abs=0.005
    )


@pytest.mark.parametrize("shading", ["flat", "gouraud"])
def test_only_phong_shading_bends_the_normal(offscreen, shading):
    scene = paper.head_on(sheet(normal_map=plain(220, 128, 200)), shading=shading)
    assert paper.linear(offscreen, scene)[16, 16, 0] == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("channels", [1, 3])
def test_a_float_map_is_linear_and_unclamped(offscreen, channels):
    pixels = np.float32(NOISE[:, :, :channels] / 10)
    color = paper.linear(
        offscreen, paper.head_on(sheet(diffuse=0, emissive=1, emissive_map=pixels))
    )[:, :, :3]
    assert np.abs(color - pixels).max() < 0.05


def shown(offscreen, obj, **settings):
    return offscreen.render(paper.head_on(obj, samples=0, **settings)).image[:, :, :3]


def test_nearest_keeps_texels_sharp(offscreen):
    image = shown(offscreen, sheet(diffuse_map=NOISE[:4, :4], unlit=True, filter="nearest"))
    assert (image == NOISE[:4, :4].repeat(8, axis=0).repeat(8, axis=1)).all()


def test_each_axis_has_its_own_wrap(offscreen):
    # softpipe's linear filter takes the wrong texel at the very centre of a mirrored one.
    texture = r.Texture(pixels=NOISE[:16, :16], scale=2, wrap=("mirror", "clamp"), filter="nearest")
    expected = np.pad(
        np.hstack([NOISE[:16, :16], NOISE[:16, 15::-1]]), ((16, 0), (0, 0), (0, 0)), mode="edge"
    )
    assert (shown(offscreen, sheet(diffuse_map=texture, unlit=True)) == expected).all()


def test_turning_the_coordinates_one_way_turns_the_picture_the_other(offscreen):
    image = shown(offscreen, sheet(diffuse_map=r.Texture(pixels=NOISE, rotate=90), unlit=True))
    assert (image == np.rot90(NOISE, -1)).all()


@pytest.mark.parametrize("stage", [*SHADINGS, "vert"])
def test_an_occlusion_map_on_the_second_coordinates_dims_the_ambient_term(
    offscreen, tmp_path, stage
):
    mesh, vert = paper.square(), tmp_path / "own.vert"
    mesh.uvs1 = 1 - mesh.uvs
    vert.write_text(
        "in vec3 aPos; uniform mat4 mvp; void main() { gl_Position = mvp * vec4(aPos, 1); }"
    )
    obj = sheet(
        mesh, diffuse_map=NOISE, occlusion_map=r.Texture(pixels=NOISE, uv_set=1, strength=0.5)
    )
    settings = {"vert": vert} if stage == "vert" else {"shading": stage}
    color = paper.linear(offscreen, paper.head_on(obj, lights=[], ambient=1, **settings))[:, :, :3]
    assert (
        np.abs(color - paper.decode(NOISE / 255) * (0.5 + 0.5 * NOISE[::-1, ::-1, :1] / 255)).max()
        < 0.004
    )


@pytest.mark.parametrize(
    ("mode", "alphas"), [("blend", [0, 0.32, 0.8]), ("mask", [0, 0, 1]), ("opaque", [1, 1, 1])]
)
def test_alpha_modes(offscreen, mode, alphas):
    pixels = np.array([[[255, 0, 0, alpha] for alpha in (0, 102, 255)]], np.uint8)
    look = {
        "diffuse_map": pixels,
        "filter": "nearest",
        "unlit": True,
        "alpha_mode": mode,
        "alpha_cutoff": 0.35,
    }
    obj = sheet(paper.square(colors=[(1, 1, 1, 0.8)] * 4), **look)
    color = paper.linear(offscreen, paper.head_on(obj, background="transparent"))[16, [4, 16, 28]]
    assert color[:, 3] == pytest.approx(alphas, abs=0.003)
    assert color[np.nonzero(alphas), 0] == pytest.approx(1, abs=0.003)


@pytest.mark.parametrize("scale", [(1, 1, 1), (-1, 1, 1)])
def test_a_normal_map_follows_the_meshs_own_tangents(offscreen, scale):
    mesh = paper.square()
    mesh.tangents = [(0, 1, 0, 1)] * 4  # so the bitangent is -X
    obj = sheet(mesh, normal_map=plain(189, 209, 204)).replace(scale=scale)  # (0.48, 0.64, 0.6)
    normal = offscreen.render(paper.head_on(obj), "normal").normal[16, 16]
    assert normal == pytest.approx(np.multiply((-0.64, 0.48, 0.6), scale), abs=0.01)

"""A Shadertoy opens as it is saved, and its channels are read as the site would read them."""

import json
import struct

import numpy as np
import pytest
from PIL import Image

import renderer as r
from renderer.glsl.confinement import confined_to

pytestmark = pytest.mark.filterwarnings("ignore:.*(one flat colour|only one frame|nothing feeds)")

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
SHOWS = "texture(iChannel0, p / iResolution.xy)"
COUNTS = "texelFetch(iChannel0, ivec2(p), 0) + STEP"
COMMON = "#define STEP (10. / 255.)"


def toy(color):
    return f"void mainImage(out vec4 c, vec2 p) {{ c = {color}; }}"


def channel(kind, src="", id_=1, number=0, **sampler):
    sampler = {"filter": "nearest", "wrap": "clamp", "vflip": "true", "srgb": "false"} | sampler
    return {"channel": number, "ctype": kind, "src": src, "id": id_, "sampler": sampler}


def tab(type_, code, *inputs, id_=37):
    return {"type": type_, "code": code, "inputs": list(inputs), "outputs": [{"id": id_}]}


@pytest.fixture
def export(tmp_path):
    def written(*tabs):
        (tmp_path / "toy.json").write_text(json.dumps({"Shader": {"renderpass": tabs}}))
        return tmp_path / "toy.json"

    return written


@pytest.fixture
def draw(offscreen):
    def drawn(frag, size=(2, 2), **settings):
        return offscreen.render(r.Scene(frag=frag, size=size, **settings)).image[..., :3]

    return drawn


@pytest.fixture
def corners(tmp_path):
    pixels = np.array([[RED, GREEN], [BLUE, WHITE]], np.uint8)
    Image.fromarray(pixels).save(tmp_path / "corners.png")
    return pixels


def test_an_export_runs_its_buffers_from_a_to_d_after_common(export, draw):
    path = export(
        tab("image", toy(SHOWS), channel("buffer", id_=257)),
        tab("buffer", toy(COUNTS), channel("buffer", id_=257), id_=258),
        tab("common", COMMON),
        tab("buffer", toy(COUNTS), channel("buffer", id_=258), id_=257),
    )
    # A reads the last frame's B, and B this frame's A: A holds 10, 30, 50.
    assert (draw(path, frame=2) == 50).all()


def test_the_sites_own_export_has_other_keys(tmp_path, draw):
    reads_a = {"channel": 0, "type": "buffer", "id": "4dXGR8", "filepath": "", "sampler": {}}
    tabs = [tab("image", toy(SHOWS), reads_a), tab("buffer", toy("vec4(0, 1, 0, 0)"), id_="4dXGR8")]
    (tmp_path / "toy.json").write_text(json.dumps([{"ver": "0.1", "renderpass": tabs}]))
    assert (draw(tmp_path / "toy.json") == GREEN).all()


def test_a_channels_flip_wrap_filter_and_mipmaps(export, draw, corners):
    def read(color, **sampler):
        picture = channel("texture", "/media/a/corners.png", **sampler)
        return draw(export(tab("image", toy(color), picture)))

    assert (read(SHOWS) == corners).all()
    assert (read(SHOWS, vflip="false") == corners[::-1]).all()
    assert (read("texture(iChannel0, vec2(1.25, .75))") == GREEN).all()
    assert (read("texture(iChannel0, vec2(1.25, .75))", wrap="repeat") == RED).all()
    between = read("texture(iChannel0, vec2(.5, .75))", filter="linear")
    assert between[0, 0] == pytest.approx((127.5, 127.5, 0), abs=1)
    far = read("textureLod(iChannel0, vec2(.25), 5.)", filter="mipmap")
    assert far[0, 0] == pytest.approx([127.5] * 3, abs=1)
    assert (read("textureLod(iChannel0, vec2(.25), 5.)", filter="linear") == BLUE).all()


def test_each_reader_filters_a_buffer_in_its_own_way(export, draw):
    path = export(
        tab("buffer", toy("vec4(floor(p.x))"), id_=257),
        tab(
            "buffer",
            toy("textureLod(iChannel0, vec2(.25), 9.)"),
            channel("buffer", id_=257, filter="mipmap"),
            id_=258,
        ),
        tab(
            "image",
            toy("vec4(texture(iChannel0, vec2(1.4)).x, texture(iChannel1, vec2(0)).x, 1, 1)"),
            channel("buffer", id_=257, wrap="repeat"),
            channel("buffer", id_=258, number=1),
        ),
    )
    assert draw(path)[0, 0] == pytest.approx((0, 127.5, 255), abs=1)


def test_cube_and_volume_channels(tmp_path, export, draw):
    for number, ending in enumerate(["", "_1", "_2", "_3", "_4", "_5"]):
        Image.new("RGB", (2, 2), (40 * number, 0, 0)).save(tmp_path / f"sky{ending}.png")
    texels = bytes(range(0, 240, 30))
    (tmp_path / "v.bin").write_bytes(struct.pack("<4s3I2BH", b"BIN", 2, 2, 2, 1, 0, 0) + texels)
    reads = "texture(iChannel0, vec3(0, -1, 0)).r, texelFetch(iChannel1, ivec3(1, 0, 1), 0).r"
    sky = channel("cubemap", "/media/a/sky.png", vflip="false")
    volume = channel("volume", "/media/a/v.bin", number=1)
    path = export(tab("image", toy(f"vec4({reads}, 0, 1)"), sky, volume))
    assert (draw(path) == (120, 150, 0)).all()


def test_the_cube_tab_is_read_by_the_directions_that_it_was_drawn_for(export, draw):
    cube = """void mainCubemap(out vec4 c, vec2 p, vec3 from, vec3 to) {
        c = texture(iChannel0, to) + vec4(to, 0) * iResolution.x / 1024.;
    }"""
    ways = np.array([[3, 1, -2], [-3, 2, 1], [1, 3, 2], [2, -3, -1], [-1, 2, 3], [2, 1, -3]])
    listed = ", ".join("vec3({}, {}, {})".format(*way) for way in ways)
    shows = toy(f".5 + .25 * texture(iChannel0, vec3[]({listed})[int(p.x)])")
    reads = channel("cubemap", id_=41)
    path = export(tab("image", shows, reads), tab("cubemap", cube, reads, id_=41))
    expected = 255 * (0.5 + 0.5 * ways / np.sqrt(14))  # after two frames
    assert draw(path, size=(6, 1), frame=1)[0] == pytest.approx(expected, abs=1)


def test_missing_media_are_named_and_then_noticed(tmp_path, export, draw, corners):
    path = export(tab("image", toy(SHOWS), channel("texture", "/media/a/later.png")))
    with pytest.warns(r.RendererWarning, match="iChannel0 reads /media/a/later.png, which is not"):
        draw(path)
    assert (draw(path, parameters={"iChannel0": tmp_path / "corners.png"}) == corners).all()
    (tmp_path / "corners.png").rename(tmp_path / "later.png")
    assert (draw(path) == corners).all()


def test_an_error_names_its_tab_and_line(export, draw):
    buffer = tab("buffer", "\n\n" + toy("nothing"), id_=257)
    with pytest.raises(r.ShaderError, match=r"toy.json.Buffer A:3: "):
        draw(export(tab("image", toy(SHOWS), channel("buffer", id_=257)), buffer))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"renderpass": [', "Expecting value"),
        ('{"renderpass": []}', "no Image tab"),
        ('{"renderpass": [{"type": "image", "code": 3}]}', "malformed"),
        ('[{"renderpass": []}, {"renderpass": []}]', "holds 2 shaders"),
    ],
)
def test_a_damaged_export_is_named(tmp_path, draw, text, cause):
    (tmp_path / "toy.json").write_text(text)
    with pytest.raises(r.ShaderError, match=f"toy.json: .*{cause}"):
        draw(tmp_path / "toy.json")


@pytest.mark.parametrize("named", [["."], ["image.glsl"], ["buffer_a.glsl", "image.glsl"]])
def test_a_folder_of_tabs(cli, write, tmp_path, named):
    write("common.glsl", COMMON)
    write("buffer_a.glsl", toy(COUNTS))
    write("image.glsl", toy(SHOWS))
    out = tmp_path / "out.png"
    cli("render", *(tmp_path / name for name in named), "--frame", 3, "--size", "2x2", "-o", out)
    assert Image.open(out).getpixel((0, 0))[:3] == (40, 40, 40)


def test_a_guess_among_several_buffers_is_named(write, draw):
    write("Buffer A.glsl", toy("vec4(1, 0, 0, 1)"))
    write("Buffer B.glsl", toy("vec4(0, 1, 0, 1)"))
    with pytest.warns(r.RendererWarning, match="iChannel0 is guessed to read Buffer B"):
        assert (draw(write("Image.glsl", toy(SHOWS))) == GREEN).all()
    stated = write("Image.glsl", '#iChannel0 "file://Buffer A.glsl"\n' + toy(SHOWS))
    assert (draw(stated) == RED).all()


def test_two_fragment_shaders_are_refused(write):
    from renderer.headless.opening import open_files

    with pytest.raises(r.RendererError, match="one picture takes one frag"):
        open_files([write(name, toy("vec4(1)")) for name in ("a.glsl", "b.glsl")])


def test_vs_codes_directives(write, draw, corners):
    write("count.glsl", f'{COMMON}\n#iChannel0 "self"\n{toy(COUNTS)}')
    directives = """
        #iChannel0 "file://corners.png"
        #iChannel0::MagFilter "Nearest"
        #iChannel5 "file://count.glsl"
        #iUniform float gain = 2.0 in { -1.0, 5.0 } step 0.5
        #iKeyboard
    """
    color = "texture(iChannel0, vec2(1.4, .6)).r, gain * texture(iChannel5, p).r, isKeyDown(Key_W)"
    path = write("a.glsl", directives + toy(f"vec4({color}, 1)"))
    assert (draw(path, frame=2, keys="w") == (255, 60, 255)).all()
    assert (draw(path, frame=2, parameters={"gain": 1}) == (255, 30, 0)).all()


def test_an_address_is_named_and_not_fetched(write, draw):
    path = write("a.glsl", '#iChannel0 "https://example.invalid/a.png"\n' + toy(SHOWS))
    with pytest.warns(r.RendererWarning, match="a.glsl:1: iChannel0 reads https://example.invalid"):
        draw(path)


def test_in_a_batch_a_channel_stays_in_its_folder(tmp_path, write, draw, corners):
    (tmp_path / "mine").mkdir()
    path = write("mine/a.glsl", '#iChannel0 "file://../corners.png"\n' + toy(SHOWS))
    with confined_to(path.parent), pytest.warns(r.RendererWarning, match="test picture stands in"):
        assert (draw(path) != corners).any()


def test_a_channel_that_is_read_by_a_direction_is_the_environment(write, draw):
    code = "vec3 up() { return vec3(0, 1, 0); }\n" + toy(
        "texture(iChannel0, -normalize(up()) * 2.)"
    )
    assert (draw(write("a.glsl", code), environment="lime") == GREEN).all()


def test_a_saved_scene_keeps_its_shadertoy_and_inputs(tmp_path, export, offscreen):
    held = "vec4(texelFetch(iChannel0, ivec2(37, 0), 0).x, 0, 1, 1)"
    path = export(tab("image", toy(held), channel("keyboard")))
    r.save_scene(r.Scene(frag=path, keys="left", size=(2, 2)), tmp_path / "scene.toml")
    frame = offscreen.render(tmp_path / "scene.toml")
    assert (frame.image == (255, 0, 255, 255)).all()

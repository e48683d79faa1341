"""Inputs that move are functions of the time and the frame, and textures come in every shape."""

import subprocess
import wave

import numpy as np
import pytest
from PIL import Image

import renderer as r

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


@pytest.fixture
def read(offscreen, write):
    """Return the four numbers of an expression."""

    def value(declarations, expression, **settings):
        main = f"out vec4 c; void main() {{ c = vec4({expression}); }}"
        text = f"#pragma renderer linear\n{declarations}\n{main}"
        scene = r.Scene(frag=write("a.frag", text), size=(1, 1), **settings)
        return offscreen.render(scene, "linear", image=False).linear[0, 0, :3]

    return value


def test_keys_are_held_pressed_and_toggled(read):
    rows = ", ".join(f"texelFetch(keyboard, ivec2(32, {row}), 0).x" for row in range(3))
    states = [
        read("uniform sampler2D keyboard;", f"{rows}, 1", keys="space@1-2,space@4", frame=frame)
        for frame in range(5)
    ]
    assert np.array(states).tolist() == [[0, 0, 0], [1, 1, 1], [1, 0, 1], [0, 0, 1], [1, 1, 0]]
    with pytest.raises(r.RendererError, match="no key 'spcae'"):
        r.Scene(keys="spcae")


def test_a_buffer_starts_again_when_a_later_key_changes(read, write):
    sums = """uniform sampler2D A, keyboard; out vec4 c;
    void main() { c = texelFetch(A, ivec2(0), 0) + texelFetch(keyboard, ivec2(65, 0), 0); }"""
    buffers = {"name": "A", "frag": write("sums.frag", sums)}
    for keys, frames in (("a@2-4", 3), ("a@3-", 6), ("a@2", 1)):
        total = read(
            "uniform sampler2D A;", "texture(A, vec2(0))", buffers=buffers, keys=keys, frame=8
        )
        assert total[0] == frames


@pytest.mark.parametrize("suffix", [".gif", ".webp", ".png"])
def test_an_animated_picture_follows_the_time(tmp_path, read, suffix):
    first, *rest = (Image.new("RGB", (2, 2), color) for color in (RED, GREEN, BLUE))
    path = tmp_path / f"a{suffix}"
    first.save(path, save_all=True, append_images=rest, duration=[100, 300, 200], lossless=True)
    for time, channel in ((0.45, 2), (0, 0), (0.1, 1), (0.39, 1), (0.65, 0), (-0.1, 2)):
        color = read(
            "uniform sampler2D s;", "texture(s, vec2(0))", parameters={"s": path}, time=time
        )
        assert color.argmax() == channel


def test_a_video_has_one_picture_for_each_time_however_it_is_reached(tmp_path, read):
    ffmpeg = pytest.importorskip("imageio_ffmpeg").get_ffmpeg_exe()
    frames = np.zeros((60, 2, 2, 3), np.uint8)
    frames[:, 0] = 4 * np.arange(60)[:, None, None]  # the top row
    options = "-f rawvideo -pix_fmt rgb24 -s 2x2 -r 10 -i - -c:v libx264rgb -crf 0"
    command = [ffmpeg, *options.split(), tmp_path / "a.mkv"]
    subprocess.run(command, input=frames.tobytes(), capture_output=True, check=True)
    settings = {"parameters": {"s": tmp_path / "a.mkv"}}
    for time, index in ((4.75, 47), (0.3, 3), (3.9, 39), (4.0, 40), (6.5, 5)):
        top = read("uniform sampler2D s;", "texelFetch(s, ivec2(0, 1), 0)", time=time, **settings)
        assert round(255 * top[0]) == 4 * index


@pytest.mark.parametrize("name", ["a.mp4", "a.mp3"])
def test_a_damaged_video_or_sound_is_named(tmp_path, read, name):
    pytest.importorskip("imageio_ffmpeg")
    (tmp_path / name).write_text("not media")
    with pytest.raises(r.RendererError, match=f"{name}: .*ffmpeg"):
        read("uniform sampler2D s;", "texture(s, vec2(0))", parameters={"s": tmp_path / name})


@pytest.fixture
def tone(tmp_path):
    """A stereo sine of amplitude 0.01 in bin 100 of 2,048 samples."""
    pytest.importorskip("imageio_ffmpeg")
    samples = 0.01 * np.sin(2 * np.pi * 100 / 2048 * np.arange(3 * 44100))
    with wave.open(str(tmp_path / "tone.wav"), "wb") as file:
        file.setparams((2, 2, 44100, 0, "NONE", ""))
        file.writeframes(np.round(32768 * samples).astype("<i2").repeat(2).tobytes())
    return tmp_path / "tone.wav"


def test_bonzomatics_spectrum(read, tone):
    names = "texFFT", "texFFTSmoothed", "texFFTIntegrated"
    declared = f"uniform sampler1D {', '.join(names)};"

    def at(bin_, **settings):
        bins = ", ".join(f"texelFetch({name}, {bin_}, 0).r" for name in names)
        return read(declared, f"{bins}, 1", time=2, **settings)

    # Twice the amplitude. The sum has 120 frames, less the 2.4 in which the window and the
    # smoothing fill.
    assert at(100, sound=tone) == pytest.approx((0.02, 0.02, 0.02 * 117.6), rel=0.01)
    assert at(300, sound=tone)[0] < 1e-4
    assert not at(100).any()


def test_shadertoys_spectrum_is_in_decibels(read, tone):
    texels = "texelFetch(s, ivec2(100, 0), 0).r, texelFetch(s, ivec2(300, 0), 0).r"
    texels += ", texelFetch(s, ivec2(0, 1), 0).r, 1"
    found = read("uniform sampler2D s;", texels, parameters={"s": tone}, time=2)
    decibels = 20 * np.log10(0.01 / 2 * 0.42)  # 0.42 is the mean of Blackman's window
    assert found == pytest.approx(((decibels + 100) / 70, 0, 0.5), abs=0.01)


@pytest.mark.parametrize("name", ["backbuffer", "u_prevFrame", "texPreviousFrame"])
def test_the_last_frame_needs_no_scene_file(offscreen, write, name):
    text = f"""uniform sampler2D {name}; uniform vec2 v2Resolution; uniform int u_Frame;
    void main() {{
        vec4 last = texture2D({name}, gl_FragCoord.xy / v2Resolution);
        gl_FragColor = last + vec4(10. / 255., u_Frame < 4 ? 1. : -.2, 0, 0);
    }}"""
    scene = r.Scene(frag=write("a.frag", text, version=""), size=(2, 2), frame=4)
    # The green never passes 1, since it is stored as it is shown.
    assert (offscreen.render(scene).image == (50, 204, 0, 255)).all()


def test_arrays_of_each_shape(tmp_path, read):
    volume = np.arange(24, dtype=np.float32).reshape(2, 3, 4)
    np.save(tmp_path / "v.npy", volume)
    declared = "uniform sampler1D row; uniform sampler3D volume; uniform sampler2DArray layers;"
    texels = """texture(row, 2. / 3.).g, texelFetch(volume, ivec3(3, 0, 1), 0).r,
        texelFetch(layers, ivec3(3, 0, 1), 0).r, 1"""
    for source in (volume, tmp_path / "v.npy"):
        parameters = {"row": np.array([1.0, 2, 4]), "volume": source, "layers": source}
        # A layer is a picture, whose last row is at the bottom.
        assert read(declared, texels, parameters=parameters) == pytest.approx((3, 15, 23))


def test_a_folder_of_pictures_is_a_stack_in_the_order_of_their_numbers(tmp_path, read):
    (tmp_path / "stack").mkdir()
    for number, color in ((10, BLUE), (2, GREEN), (1, RED)):
        Image.new("RGB", (2, 2), color).save(tmp_path / f"stack/slice{number}.png")
    parameters = {"s": tmp_path / "stack"}
    layer = read("uniform sampler2DArray s;", "texture(s, vec3(0, 0, 2))", parameters=parameters)
    between = read("uniform sampler3D s;", "texture(s, vec3(1. / 3.))", parameters=parameters)
    assert layer.tolist() == [0, 0, 1] and between == pytest.approx((0.5, 0.5, 0), abs=0.01)
    Image.new("RGB", (3, 2)).save(tmp_path / "stack/slice11.png")
    with pytest.raises(r.RendererError, match=r"slice11\.png: a layer must have the size"):
        read("uniform sampler3D s;", "texture(s, vec3(0))", parameters=parameters)


def test_an_array_of_the_wrong_shape_is_named(tmp_path, read):
    np.save(tmp_path / "flat.npy", np.zeros((4, 4)))
    with pytest.raises(r.ShaderError, match=r"flat.npy, for a sampler3D: .* shape \(4, 4\)"):
        read("uniform sampler3D s;", "texture(s, vec3(0))", parameters={"s": tmp_path / "flat.npy"})


def test_a_scene_file_keeps_its_volume_and_its_sound(tmp_path, offscreen, write, tone):
    text = "uniform sampler3D s; out vec4 c; void main() { c = texture(s, vec3(.5)); }"
    volume = np.full((2, 2, 2, 3), (10, 20, 30), np.uint8)
    scene = r.Scene(frag=write("a.frag", text), parameters={"s": volume}, sound=tone, size=(1, 1))
    r.save_scene(scene, tmp_path / "scene.toml")
    assert r.load_scene(tmp_path / "scene.toml").sound == tone
    assert offscreen.render(tmp_path / "scene.toml").image[0, 0].tolist() == [10, 20, 30, 255]

"""A sound's waveform and spectrum at any time, as Shadertoy and Bonzomatic give them to shaders.

Both work them out for each frame, and smooth them from one frame to the next. Here that is always
60 times a second, so they depend on the time alone. A sound starts again when it ends.
"""

import functools
import subprocess
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from renderer.errors import RendererError
from renderer.formats.media.ffmpeg import ONLY_THIS_FILE, imageio_ffmpeg

Floats = NDArray[np.floating]

RATE = 44100  # samples a second
MAX_MINUTES = 30
_TICK = RATE // 60  # samples from one analysis to the next
_WINDOW, _BINS = 2048, 1024
_REMEMBERED = 64  # ticks; at a smoothing of 0.9, an older one has a thousandth of its weight
_TICKS_AT_ONCE = 600


class Sound:
    def __init__(self, samples: Floats) -> None:
        self._samples = samples
        self._totals = [np.zeros(_BINS)]  # of the spectra before every _TICKS_AT_ONCE ticks

    def waveform(self, time: float) -> Floats:
        """Return 512 samples, with silence at 0.5."""
        return np.clip(0.5 + 0.5 * self._windows(_ticks_to(time, 1))[0, :512], 0, 1)

    def levels(self, time: float) -> Floats:
        """Return 512 frequencies up to 11,025 Hz, from -100 dB at 0 to -30 dB at 1.

        That is a Web Audio AnalyserNode with its defaults, which Shadertoy uses.
        """
        blackman = np.blackman(_WINDOW + 1)[:-1]
        spectra = np.abs(np.fft.rfft(self._windows(_ticks_to(time, _REMEMBERED)) * blackman))
        smoothed = _smoothed(spectra[:, :512] / _WINDOW, 0.8)
        decibels = 20 * np.log10(np.maximum(smoothed, 1e-10))
        return np.asarray(np.clip((decibels + 100) / 70, 0, 1))

    def spectrum(self, time: float) -> Floats:
        """Return 1,024 frequencies up to 22,050 Hz. As in Bonzomatic, a full sine gives 2."""
        return np.asarray(self._spectra(_ticks_to(time, 1))[0])

    def smoothed_spectrum(self, time: float) -> Floats:
        return _smoothed(self._spectra(_ticks_to(time, _REMEMBERED)), 0.9)

    def integrated_spectrum(self, time: float) -> Floats:
        """Return the sum of the spectra so far, smoothed by 0.6. Bonzomatic wraps it at 1,024."""
        if not self._samples.any():
            return np.zeros(_BINS)
        count = max(int(_ticks_to(min(time, 60 * MAX_MINUTES), 1)[0]) + 1, 0)
        while (done := (len(self._totals) - 1) * _TICKS_AT_ONCE) + _TICKS_AT_ONCE <= count:
            block = self._spectra(np.arange(done, done + _TICKS_AT_ONCE))
            self._totals.append(self._totals[-1] + block.sum(axis=0))
        blocks, rest = divmod(count, _TICKS_AT_ONCE)
        total = self._totals[blocks] + self._spectra(np.arange(count - rest, count)).sum(axis=0)
        # Smoothing by s only delays: it still holds back s / (1 - s) times its latest value.
        held_back = 1.5 * _smoothed(self._spectra(np.arange(count - _REMEMBERED, count)), 0.6)
        return np.asarray(np.maximum(total - held_back, 0) % 1024)

    def _spectra(self, ticks: NDArray[np.int64]) -> Floats:
        return np.asarray(2 * np.abs(np.fft.rfft(self._windows(ticks))[:, :_BINS]) / _BINS)

    def _windows(self, ticks: NDArray[np.int64]) -> Floats:
        """Return the samples that lead up to each tick. Before the start there is silence."""
        places = ticks[:, None] * _TICK + np.arange(-_WINDOW, 0)
        return np.where(places >= 0, self._samples[places % len(self._samples)], 0)


@functools.cache
def silence() -> Sound:
    return Sound(np.zeros(1, np.float32))


def read_sound(path: Path) -> Sound:
    """Read a sound file, or a video's sound, with its channels mixed."""
    longest = 60 * MAX_MINUTES
    program = imageio_ffmpeg(path).get_ffmpeg_exe()
    source = [*ONLY_THIS_FILE, "-i", f"file:{path}"]
    # With no limit on its gain, ffmpeg would mix two equal channels into one 1.4 times as loud.
    output = f"-t {longest + 1} -vn -ac 1 -rematrix_maxval 1 -ar {RATE} -f f32le -".split()
    command = [program, "-nostdin", *source, *output]
    samples = np.frombuffer(subprocess.run(command, capture_output=True).stdout, "<f4")
    if not len(samples):
        raise RendererError(f"{path}: it has no sound that ffmpeg can read")
    if len(samples) > longest * RATE:
        raise RendererError(f"{path}: a sound may last at most {MAX_MINUTES} minutes")
    return Sound(samples)


def _ticks_to(time: float, count: int) -> NDArray[np.int64]:
    return round(min(max(time, -1.0), 1e9) * 60) + np.arange(1 - count, 1)


def _smoothed(spectra: Floats, smoothing: float) -> Floats:
    """Return the last of: smoothed = smoothing * smoothed + (1 - smoothing) * spectrum."""
    ages = np.arange(len(spectra))[::-1]
    return np.asarray((1 - smoothing) * smoothing**ages @ spectra)

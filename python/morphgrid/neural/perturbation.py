"""Changing a recording so that it sounds like another voice, room and microphone."""

import numpy as np
import soxr
from numpy.typing import NDArray
from scipy import fft, signal

SPEEDS = (0.88, 1.28)
"""Playing faster raises the pitch and the formants, as a shorter vocal tract does."""


def perturb(
    samples: NDArray[np.float32], rate: int, random: np.random.Generator
) -> tuple[float, NDArray[np.float32]]:
    """Return a random speed, and the samples at that speed, most often with echo, noise and a filter."""
    speed = round(float(np.exp(random.uniform(*np.log(SPEEDS)))), 2)
    sound = soxr.resample(samples, rate * speed, rate)
    level = sound.std()
    if random.random() < 0.5:
        sound = signal.oaconvolve(sound, _room(rate, random))[: len(sound)]
    size = fft.next_fast_len(len(sound), real=True)
    hertz = fft.rfftfreq(size, 1 / rate)
    sound = fft.irfft(fft.rfft(sound, size) * _response(hertz, 5, random), size)[: len(sound)]
    if random.random() < 0.7:
        colour = _response(hertz, 6, random) * np.maximum(hertz, 100) ** -random.uniform(0, 1)
        noise = fft.irfft(fft.rfft(random.standard_normal(size)) * colour, size)[: len(sound)]
        sound = sound + noise * sound.std() / noise.std() * 10 ** (-random.uniform(8, 35) / 20)
    gain = level / max(sound.std(), 1e-9) * 10 ** (random.uniform(-15, 5) / 20)
    return speed, (sound * gain).astype(np.float32)


def _room(rate: int, random: np.random.Generator) -> NDArray[np.float64]:
    """Return an impulse response: the direct sound, then noise that dies away by 60 dB."""
    length = int(rate * random.uniform(0.1, 0.6))
    response = random.standard_normal(length) * np.logspace(0, -3, length)
    response *= 10 ** (-random.uniform(0, 15) / 20) / np.linalg.norm(response)
    response[0] = 1
    return response


def _response(
    hertz: NDArray[np.float64], decibels: float, random: np.random.Generator
) -> NDArray[np.float64]:
    """Return a smooth random filter, which one time in four also cuts off high frequencies."""
    gains = np.interp(np.log(hertz + 200), np.linspace(5.3, 9, 8), random.normal(0, decibels, 8))
    if random.random() < 0.25:
        gains -= np.clip((hertz - random.uniform(3400, 7000)) / 10, 0, 60)
    return np.asarray(10 ** (gains / 20))

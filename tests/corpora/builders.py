"""Speech repackaged in the layouts of corpora that are not at hand. Use the fixture `builders`.

Each builder takes a folder and a list of (id, speaker, wav path, text), and returns the folder.
"""

import shutil
from collections import defaultdict

import numpy as np
import soundfile

from morphgrid.corpora.speech import audio

_DIFF1, _QUIT, _BLOCK_SIZE, _BLOCK = 1, 4, 5, 256


def shorten(samples):
    """16-bit mono samples as a bare Shorten stream of version 2: Rice-coded first differences."""

    def rice(values, width):
        values = np.atleast_1d(values)
        ends = np.cumsum((values >> width) + 1 + width)
        bits = np.zeros(ends[-1], np.uint8)
        bits[ends - width - 1] = 1
        for place in range(width):
            bits[ends - 1 - place] = values >> place & 1
        return bits

    def long(value):
        return [rice(value.bit_length(), 2), rice(value, value.bit_length())]

    # Signed little-endian 16 bits, one channel, the block size; no LPC, running mean or skipped bytes.
    parts = [part for value in (5, 1, _BLOCK, 0, 0, 0) for part in long(value)]
    differences = np.diff(samples.astype(np.int64), prepend=0)
    folded = np.where(differences < 0, ~differences << 1 | 1, differences << 1)
    for start in range(0, len(folded), _BLOCK):
        block = folded[start : start + _BLOCK]
        if len(block) < _BLOCK:
            parts += [rice(_BLOCK_SIZE, 2), *long(len(block))]
        energy = max(0, int(block.mean()).bit_length() - 2)
        parts += [rice(_DIFF1, 2), rice(energy, 3), rice(block, energy + 1)]
    data = np.packbits(np.concatenate([*parts, rice(_QUIT, 2)])).tobytes()
    return b"ajkg\x02" + data + bytes(-len(data) % 4)


def globalphone(root, utterances, code="RU", compressed=True):
    """Speakers are numbers, which decide their sets (conf/globalphone.yaml). Ids are made anew."""
    spoken = defaultdict(list)
    for _, speaker, wav, text in utterances:
        spoken[f"{int(speaker):03}"].append((wav, text))
    top = root / {"RU": "Russian", "PL": "Polish"}[code]
    for number, items in spoken.items():
        lines = [f";SprecherID {number}"]
        for n, (wav, text) in enumerate(items, 1):
            pcm = np.clip(np.rint(audio.read(wav, 16000) * 32768), -32768, 32767).astype("<i2")
            name = f"adc/{number}/{code}{number}_{n}.adc{'.shn' if compressed else ''}"
            _made(top / name).write_bytes(shorten(pcm) if compressed else pcm.tobytes())
            lines += [f"; {n}:", text]
        encoding = {"RU": "koi8_r", "PL": "utf-8-sig"}[code]
        _made(top / f"trl/{code}{number}.trl").write_bytes("\r\n".join([*lines, ""]).encode(encoding))
        _made(top / f"spk/{code}{number}.spk").write_bytes(b";SEX:female\r\n;AGE:30\r\n")
    return root


def sidecar(root, utterances, extension="inf", encoding="cp1251", rate=22050, lines=None):
    """`lines(id, speaker, text)` gives a file's lines; by default the reader's own patterns fit them."""
    lines = lines or (lambda key, speaker, text: [f"Speaker: {speaker}", "Sex: male", f"Text: {text}"])
    for key, speaker, wav, text in utterances:
        soundfile.write(_made(root / f"{speaker}/{key}.wav"), audio.read(wav, rate), rate, "PCM_16")
        content = "\r\n".join([*lines(key, speaker, text), ""])
        (root / f"{speaker}/{key}.{extension}").write_bytes(content.encode(encoding))
    return root


def folder(root, utterances, extension="txt", encoding="utf-8"):
    for key, speaker, wav, text in utterances:
        shutil.copyfile(wav, _made(root / f"{speaker}/{key}{wav.suffix}"))
        (root / f"{speaker}/{key}.{extension}").write_bytes(f"{text}\n".encode(encoding))
    return root


def _made(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    return path

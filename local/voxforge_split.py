"""Split VoxForge Russian by speaker: write text, utt2spk and plain.ark for train, dev and test.

Usage: voxforge_split.py upstream-dir out-dir
"""

import re
import struct
import sys
from collections import defaultdict
from pathlib import Path

COEFFICIENTS = 13
HELD_OUT = {"len": "dev", "esh": "dev", "vsh": "test", "ira": "test", "joh": "test"}
# These two read the same 180 sentences. Each keeps every other one, so no sentence is scored twice.
HALVES = {"ira": 0, "joh": 1}


def speaker_of(recording: str) -> str:
    """Return a recording's speaker: PavelZ for PavelZ-20130226-xes. Each anonymous session is a speaker."""
    if not recording.startswith("anonymous"):
        recording = re.sub(r"-\d{8}-\w+$", "", recording)
    return re.sub(r"\W", "", recording)


def kaldi_matrix(mfc: bytes) -> bytes:
    """Convert a Sphinx feature file, which is a count and then little-endian floats, to a Kaldi matrix."""
    (count,) = struct.unpack_from("<i", mfc)
    return b"\0BFM " + struct.pack("<bibi", 4, count // COEFFICIENTS, 4, COEFFICIENTS) + mfc[4:]


def split(upstream: Path, out: Path) -> None:
    readings = defaultdict(list)
    # <s> над этой машиной <sil> он ткнул трубкой </s> (1-20121125-pgp/wav/ru_0022)
    for line in (upstream / "etc/PROMPTS_all").read_text(encoding="utf-8").splitlines():
        *tokens, name = line.split()
        name = name.strip("()")
        sentence = " ".join(token for token in tokens if not token.startswith("<"))
        readings[speaker_of(name.split("/")[0])].append((sentence, upstream / "feat" / f"{name}.mfc"))

    for speaker, half in HALVES.items():
        kept = sorted(sentence for sentence, _ in readings[speaker])[half::2]
        readings[speaker] = [reading for reading in readings[speaker] if reading[0] in kept]

    tables = defaultdict(list)
    for speaker, utterances in readings.items():
        folder = out / HELD_OUT.get(speaker, "train")
        for number, (sentence, features) in enumerate(utterances, 1):
            key = f"{speaker}-{number:04d} "
            tables[folder / "text"].append(f"{key}{sentence}\n".encode())
            tables[folder / "utt2spk"].append(f"{key}{speaker}\n".encode())
            tables[folder / "plain.ark"].append(key.encode() + kaldi_matrix(features.read_bytes()))
    for path, entries in tables.items():
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(b"".join(sorted(entries)))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    split(Path(sys.argv[1]), Path(sys.argv[2]))

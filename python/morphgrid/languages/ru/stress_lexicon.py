"""Stress and ё from gruut-lang-ru's lexicon. Its consonants only follow the spelling, so are not used."""

import hashlib
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

import gruut_lang_ru
import numpy as np
from numpy.typing import NDArray

from morphgrid import user_cache

WIDTH = 32
"""A word is stored in this many bytes: one for each letter, and then at least one zero."""

VOWELS = "аеиоуыэюя"
ENCODING = "cp1251"
_TYPES = {"words": f"S{WIDTH}", "stress": "i1", "yo": "?"}
_SIDES = ("forward", "backward")


class Entries(NamedTuple):
    """One row per reading, sorted by word: the plain word, its stressed letter, and whether that is ё."""

    words: NDArray[np.bytes_]
    stress: NDArray[np.int8]
    yo: NDArray[np.bool_]

    def take(self, rows: NDArray[np.intp] | NDArray[np.bool_]) -> "Entries":
        return Entries(self.words[rows], self.stress[rows], self.yo[rows])

    def backwards(self) -> "Entries":
        """Return the entries with each word written backwards, sorted again."""
        words, last = reverse(self.words), np.char.str_len(self.words).astype(np.int8) - 1
        return Entries(words, last - self.stress, self.yo).take(np.argsort(words, kind="stable"))

    def rows_of(self, words: NDArray[np.bytes_]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Find where each word's rows start and end."""
        first = self.words.searchsorted(words)
        last = first.copy()
        # A word has few rows, so stepping over them is quicker than a second search.
        while (same := (last < len(self.words)) & (self.words.take(last, mode="clip") == words)).any():
            last += same
        return first, last


def byte_set(letters: str) -> NDArray[np.bool_]:
    """Return a table that says of each byte whether it is one of the letters."""
    return np.isin(np.arange(256), list(letters.encode(ENCODING)))


def reverse(words: NDArray[np.bytes_]) -> NDArray[np.bytes_]:
    """Write each word backwards."""
    turned = np.ascontiguousarray(words.view(np.uint8).reshape(-1, WIDTH)[:, ::-1])
    # Each word is now at the end of its row. A window that starts at its first letter left-aligns it again.
    padded = np.hstack([turned, np.zeros_like(turned)])
    windows = np.lib.stride_tricks.sliding_window_view(padded, WIDTH, axis=1)
    return windows[np.arange(len(words)), WIDTH - np.char.str_len(words)].view(words.dtype).ravel()


def load_both_ways() -> list[Entries]:
    """Return the entries, and then those written backwards. The user's cache keeps them."""
    folder = gruut_lang_ru.get_lang_dir()
    origin = [Path(__file__).read_bytes(), (folder / "VERSION").read_bytes()]
    key = f"ru_stress-{hashlib.sha256(b''.join(origin)).hexdigest()[:32]}"

    def read(entry: ZipFile) -> list[Entries]:
        return [
            Entries._make(np.frombuffer(entry.read(f"{side}.{name}"), kind) for name, kind in _TYPES.items())
            for side in _SIDES
        ]

    def write(entry: ZipFile) -> None:
        for side, entries in zip(_SIDES, both, strict=True):
            for name, array in zip(_TYPES, entries, strict=True):
                entry.writestr(f"{side}.{name}", array.tobytes())

    if not (both := user_cache.fetch(key, read) or []):
        both += [forward := load(), forward.backwards()]
        user_cache.store(key, write)
    return both


def load() -> Entries:
    """Load the entries that have as many vowel phones as vowel letters, and exactly one of them stressed."""
    path = gruut_lang_ru.get_lang_dir() / "lexicon.db"
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as database:
        words, phones = database.execute(
            "SELECT group_concat(word, char(10)), CAST(group_concat(phonemes, char(10)) AS BLOB)"
            " FROM word_phonemes WHERE word NOT LIKE '%-%'"
        ).fetchone()
    # A second reading is listed as слово(2).
    text = words.encode(ENCODING).translate(None, b"()0123456789")
    letters = np.frombuffer(text + b"\n", np.uint8)
    ends = np.flatnonzero(letters == ord("\n"))
    starts = np.r_[0, ends[:-1] + 1]
    written = np.flatnonzero(byte_set(VOWELS + "ё")[letters])
    written_before = np.searchsorted(written, np.append(0, ends))

    # Stress is written as length. In UTF-8 the last byte of ɨ and the first of ː occur in no other phone.
    sounds = np.frombuffer(phones + b"\n", np.uint8)
    spoken = np.flatnonzero(np.isin(np.arange(256), list(b"aeiou" + "ɨ".encode()[1:]))[sounds])
    spoken_before = np.searchsorted(spoken, np.append(0, np.flatnonzero(sounds == ord("\n"))))
    long = np.flatnonzero(sounds[spoken + 1] == "ː".encode()[0])
    long_before = np.searchsorted(long, spoken_before)

    rows = np.flatnonzero(
        (np.diff(written_before) == np.diff(spoken_before))
        & (np.diff(long_before) == 1)
        & (ends - starts < WIDTH)
    )
    vowel = long[long_before[rows]]
    letter = written[written_before[rows] + vowel - spoken_before[rows]]
    yo = byte_set("её")[letters[letter]] & (sounds[spoken[vowel]] == ord("o"))
    plain = np.array(text.replace("ё".encode(ENCODING), "е".encode(ENCODING)).split(b"\n"), f"S{WIDTH}")[rows]
    return Entries(plain, (letter - starts[rows]).astype(np.int8), yo).take(np.argsort(plain, kind="stable"))

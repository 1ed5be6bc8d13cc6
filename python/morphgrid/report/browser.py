"""The utterance browser's data, which assets/browser.js unpacks a cell at a time."""

import base64
import gzip
import json
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any
from urllib.parse import quote

import numpy as np

from morphgrid.scoring.alignments import CORRECT, Alignments


def browser_data(
    references: Mapping[str, Sequence[str]],
    systems: Mapping[str, Alignments],
    speakers: Mapping[str, str],
    audio: Mapping[str, str],
) -> dict[str, Any]:
    """Return the references, and each system's alignment steps (C, S, I, D) and wrong words, compressed.

    Words are stored as numbers in one shared list. `audio` has paths relative to the page.
    """
    words = list(dict.fromkeys(chain(*references.values(), *(own.vocabulary for own in systems.values()))))
    numbers = {word: number for number, word in enumerate(words)}
    cells = []
    for name, system in systems.items():
        shared = np.array([numbers[word] for word in system.vocabulary], dtype="<u4")
        wrong = shared[system.heard[(system.steps != CORRECT) & (system.heard >= 0)]]
        # All first bytes come first, then all second ones and so on. The high bytes then compress well.
        planes = wrong.view(np.uint8).reshape(-1, 4).T.tobytes()
        cells.append(
            {"name": name, "steps": _packed("\n".join(system.scripts()).encode()), "wrong": _packed(planes)}
        )
    utterances = [
        [name, speakers.get(name, ""), quote(audio.get(name, "")), [numbers[word] for word in reference]]
        for name, reference in references.items()
    ]
    shared_part = json.dumps([words, utterances], ensure_ascii=False, separators=(",", ":"))
    return {"shared": _packed(shared_part.encode()), "cells": cells}


def _packed(content: bytes) -> str:
    return base64.b64encode(gzip.compress(content, 4, mtime=0)).decode()

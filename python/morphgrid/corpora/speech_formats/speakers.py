"""Handling speaker labels such as A and B, which mean different people in each recording."""

import re
from collections import defaultdict
from dataclasses import replace
from os.path import commonpath
from pathlib import PurePath

from morphgrid.corpora.records import Recording, SpeechCorpus
from morphgrid.corpora.speech_formats.places import ids_of

_LABEL = re.compile(r"(?i:speaker|спикер|говорящий|mówca)[ _](?:\d\d?|[A-H])|[A-DАБВ]")


def set_labels_apart(corpus: SpeechCorpus) -> None:
    """Prefix speaker labels such as A or SPEAKER_00 with their recording's name, if they restart in each.

    They are taken to restart if one recording has several labels, and no other recording has any further
    ones.
    """
    labels_in = defaultdict[Recording, set[str]](set)
    for utterance in corpus.utterances:
        if _LABEL.fullmatch(utterance.speaker or "") and (recording := utterance.cut_from):
            labels_in[recording].add(str(utterance.speaker))
    labels = set[str]().union(*labels_in.values())
    if len(labels_in) < 2 or len(labels) < 2 or labels not in labels_in.values():
        return
    # Leave out the folders that all recordings share.
    top = len(PurePath(commonpath([recording.path.parent for recording in labels_in])).parts)
    paths = ["/".join(recording.path.parts[top:]) for recording in labels_in]
    names = dict(zip(labels_in, ids_of(paths), strict=True))
    corpus.utterances = [
        replace(u, speaker=f"{u.recording or names[u.cut_from]}_{u.speaker}")
        if u.speaker in labels and u.cut_from
        else u
        for u in corpus.utterances
    ]
    corpus.notes.append(
        f"the speakers {', '.join(sorted(labels))} are taken to be other people in each recording. A person "
        "heard in several may be in both train and test"
    )

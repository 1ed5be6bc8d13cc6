"""Recordings with NIST's STM files, as in TED-LIUM and the telephone corpora: a line for each segment."""

import re
from collections import Counter
from dataclasses import replace

from morphgrid.corpora.records import Settings, SpeechCorpus, Utterance
from morphgrid.corpora.speech_formats.places import CorpusFolder, segment_id
from morphgrid.corpora.speech_formats.sound_files import channels
from morphgrid.corpora.speech_formats.speakers import set_labels_apart
from morphgrid.corpora.stm import parse_segments
from morphgrid.files import read_lines
from morphgrid.grouping import grouped

_VARIANT = re.compile(r"(?<=\w)\(\d\)")  # TED-LIUM numbers pronunciations: the(2)


def read(folder: CorpusFolder, settings: Settings) -> SpeechCorpus:
    paths = folder.all_named(settings["file"]) if settings.get("file") else folder.matching("*.stm")
    corpus, has_sets = SpeechCorpus(), len(set(map(folder.subset_of, paths))) > 1
    for path in paths:
        listed = parse_segments(path, read_lines(path, folder.encodings))
        by_recording = grouped(
            (entry for entry in listed if entry.text and not entry.ignored), lambda entry: entry.recording
        )
        subset = folder.subset_of(path) if has_sets else None
        for name, segments in by_recording.items():
            whole = Utterance(name, "", "", subset=subset, recording=name)
            whole = folder.with_audio(whole, name, folder.top, path.parent)
            labels, starts = {segment.channel.upper() for segment in segments}, Counter[str]()
            numbers = channels(whole.audio.path, labels) if whole.audio else {}
            for segment in segments:
                key = segment_id(name if len(labels) == 1 else f"{name}_{segment.channel}", segment.start)
                starts[key] += 1
                span, channel = (segment.start, segment.end), numbers.get(segment.channel.upper())
                utterance = replace(
                    whole,
                    id=key if starts[key] == 1 else f"{key}_{starts[key]}",
                    text=_VARIANT.sub("", segment.text),
                    origin=folder.origin(path, segment.line),
                    speaker=segment.speaker,
                    audio=whole.audio and whole.audio._replace(span=span, channel=channel),
                )
                corpus.utterances.append(utterance)
                if sex := {"male", "female"}.intersection(segment.labels):
                    corpus.speakers[segment.speaker] = {"sex": min(sex)}
    set_labels_apart(corpus)
    return corpus

"""LibriSpeech: <set>/<speaker>/<chapter>/, each with its recordings and a .trans.txt of `id TEXT` lines."""

from morphgrid.corpora.records import Settings, SpeechCorpus, Utterance
from morphgrid.corpora.speech_formats.places import CorpusFolder


def read(folder: CorpusFolder, settings: Settings) -> SpeechCorpus:
    corpus, paths = SpeechCorpus(), folder.matching("*.trans.txt")
    has_sets = len({folder.subset_of(path.parent) for path in paths}) > 1
    for path in paths:
        subset = folder.subset_of(path.parent) if has_sets else None
        speaker = path.name.removesuffix(".trans.txt").rsplit("-", 1)[0]
        for origin, line in folder.lines(path):
            key, *words = line.split()
            utterance = Utterance(key, " ".join(words), origin, speaker, subset)
            corpus.utterances.append(folder.with_audio(utterance, key, path.parent))
    return corpus

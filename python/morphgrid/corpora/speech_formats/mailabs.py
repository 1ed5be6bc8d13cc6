"""M-AILABS: by_book/<sex>/<speaker>/<book>/metadata.csv, with lines id|text|normalised text, beside wavs/."""

from morphgrid.corpora.records import Settings, SpeechCorpus, Utterance
from morphgrid.corpora.speech_formats.places import CorpusFolder


def read(folder: CorpusFolder, settings: Settings) -> SpeechCorpus:
    corpus = SpeechCorpus()
    for path in folder.matching("metadata.csv"):
        # The books under mix/ have several readers, who are not named.
        sex, speaker = ("", "", "", *path.parts)[-4:-2]
        if sex in ("female", "male"):
            corpus.speakers[speaker] = {"sex": sex}
        for origin, line in folder.lines(path):
            key, *texts = (cell.strip() for cell in line.rstrip().removesuffix("|").split("|"))
            if key and len(texts) in (1, 2):
                named = speaker if sex in ("female", "male") else None
                utterance = Utterance(key, texts[-1] or texts[0], origin, named)
                corpus.utterances.append(folder.with_audio(utterance, f"{key}.wav", path.parent / "wavs"))
            elif key or any(texts):
                corpus.leave_out(origin, "its line is not id|text|normalised text")
    return corpus

"""What the corpus says about the sounds of dev and test must not help to recognise them."""

import numpy as np
import pytest

from morphgrid.corpora.speech import audio
from morphgrid.engine.task import Source
from morphgrid.files import own_lines, write_lines
from morphgrid.pipeline.data.lexicon import ChoosePhones, MakeTrainingLang, PronounceText
from morphgrid.pipeline.data.speech import PrepareSpeech
from morphgrid.pipeline.data.text import Normalize, SelectText

SPLIT = {name: {"first": f"a{n}", "last": f"a{n}"} for n, name in enumerate(("train", "dev", "test"), 1)}
# Every hint is a wrong stress, so that no pronunciation can have it from elsewhere.
DICTIONARY = ['("корова" n (3))', '("собака" n (1))', '("машина" n (1))']


def lexicons(folder, train="дорога", dev="погода", test="работа", dictionary=()):
    """The pronunciations for training, and those from which every unit's lexicon is cut."""
    voice, exp = folder / "voice", folder / "exp"
    prompts = {"a1": f"корова и {train}", "a2": f"собака и {dev}", "a3": f"машина и {test}"}
    write_lines(voice / "etc/txt.done.data", [f'( {name} "{said}" )' for name, said in prompts.items()])
    write_lines(voice / "dict/ru_dict.scm", dictionary)
    (voice / "wav").mkdir()
    for seed, name in enumerate(prompts):
        noise = np.random.default_rng(seed).uniform(-0.3, 0.3, 32_000).astype(np.float32)
        audio.write(voice / f"wav/{name}.wav", noise, 16_000)
    write_lines(folder / "book.txt", ["Собака, машина, корова.", "Работа, погода, дорога."])

    corpora = {"voice": {"format": "festvox", "split": SPLIT, "files": Source(voice)}}
    data = PrepareSpeech(language="ru", corpora=corpora, sample_rate=16_000, most_left_out=0.0, seed=0)
    book = Normalize(language="ru", location=Source(folder / "book.txt"))
    text = SelectText(language="ru", sources={"book": book}, held_out=[data], transcripts=data)
    phones = ChoosePhones(language="ru", kind="phonemic")
    for name, task in {"data": data, "book": book, "text": text, "phones": phones}.items():
        task.make(exp / name)
    MakeTrainingLang(phones=phones, data=data).make(exp / "train")
    PronounceText(phones=phones, text=text).make(exp / "decoding")
    return list(own_lines(exp / "train/lexiconp.txt")), list(own_lines(exp / "decoding/lexicon.tsv"))


@pytest.fixture(scope="module")
def unhinted(tmp_path_factory):
    training, decoding = lexicons(tmp_path_factory.mktemp("unhinted"))
    assert {"корова", "собака", "машина", "погода", "работа"} <= {line.split()[0] for line in decoding}
    return training, decoding


def test_the_festvox_dictionary_informs_training_and_no_decoding_lexicon(tmp_path, unhinted):
    training, decoding = lexicons(tmp_path, dictionary=DICTIONARY)
    assert training != unhinted[0]
    assert decoding == unhinted[1]


def test_the_stress_marks_of_dev_and_test_reach_no_lexicon(tmp_path, unhinted):
    assert lexicons(tmp_path, dev="п+огода", test="работа\N{COMBINING ACUTE ACCENT}") == unhinted


@pytest.mark.parametrize("marked", ["д+орога", "дорога\N{COMBINING ACUTE ACCENT}"])
def test_the_same_marks_in_a_training_transcript_do_reach_it(tmp_path, unhinted, marked):
    assert lexicons(tmp_path, train=marked)[1] != unhinted[1]

from morphgrid.engine.task import Source
from morphgrid.files import own_lines, write_json, write_lines
from morphgrid.pipeline import folders
from morphgrid.pipeline.data.lexicon import ChoosePhones, PronounceText, PronounceWordForms
from morphgrid.pipeline.units.cutting import CutVocabulary
from morphgrid.units import cutting


def test_a_word_that_both_the_user_and_the_dictionary_list_counts_once(tmp_path, monkeypatch):
    monkeypatch.setattr(cutting, "_BATCH", 2)
    text, forms = folders.Text(tmp_path / "text"), folders.WordForms(tmp_path / "forms")
    write_lines(text.words, ["дом 4"])
    write_json(text.spellings, {})
    write_lines(forms.words, ["бык", "дом", "кит", "кот"])
    write_lines(listed := tmp_path / "listed.txt", ["кот", "сом"])
    (phones := ChoosePhones(language="ru", kind="phonemic")).make(tmp_path / "phones")
    (lexicon := PronounceText(phones=phones, text=text)).make(tmp_path / "lexicon")
    (dictionary := PronounceWordForms(phones=phones, forms=forms)).make(tmp_path / "dictionary")
    inputs = {"phones": phones, "text": text, "lexicon": lexicon, "dictionary": dictionary}
    CutVocabulary(**inputs, words=Source(listed), kind="syllable", options={}, seed=0).make(tmp_path / "out")
    weights = {line.split()[0]: float(line.split()[-1]) for line in own_lines(tmp_path / "out/sounds.tsv")}
    assert weights == {"дом": 2} | dict.fromkeys(["бык", "кит", "кот", "сом"], cutting.UNSEEN_WEIGHT)

"""ELAN's files, as pympi writes them."""

import soundfile
from pympi.Elan import Eaf

from .talk import ANNA, PCM, TALK, segments


def test_elan_gives_participants_and_finds_its_linked_recording(root):
    document = Eaf()
    document.add_linked_file("file:///D:/field/talk.wav", mimetype="audio/x-wav")
    document.add_linguistic_type("child", "Symbolic_Association", timealignable=False)
    document.add_tier("B", part="Boris")
    document.add_annotation("B", 2000, 3500, "кот спит")
    document.add_tier("ref@A", part="Anna")
    document.add_tier("tx@A", "child", "ref@A")
    document.add_tier("unnamed", "child", "ref@A")
    for number, (start, end, text) in enumerate(ANNA):
        document.add_annotation("ref@A", int(start * 1000), int(end * 1000), f"talk {number}")
        document.add_ref_annotation("tx@A", "ref@A", int(start * 1000) + 1, text)
        document.add_ref_annotation("unnamed", "ref@A", int(start * 1000) + 1, "a translation")
    document.to_file(root / "session one.eaf")
    assert segments(root) == TALK


def test_elan_takes_the_offset_of_the_recording_that_is_there(root):
    document = Eaf()
    for name, origin in ("camera", "100"), ("talk", "2000"):
        document.add_linked_file(f"file:///D:/{name}.wav", mimetype="audio/x-wav", time_origin=origin)
    document.add_tier("Anna")
    document.add_annotation("Anna", 500, 1500, "кот спит")
    document.to_file(root / "talk.eaf")
    assert segments(root) == [(2.5, 3.5, "кот спит", "Anna")]


def test_one_participant_stays_one_in_folders_by_day(root):
    (root / "talk.wav").unlink()
    for day in ("monday", "friday"):
        (root / day).mkdir()
        soundfile.write(root / day / "talk.wav", PCM, 8000)
        document = Eaf()
        document.add_tier("tx", part="Anna")
        document.add_annotation("tx", 500, 1500, "кот спит")
        document.to_file(root / day / "talk.eaf")
    assert {turn[3] for turn in segments(root)} == {"Anna"}


def test_elans_tiers_below_the_text_are_not_other_speakers(root):
    document = Eaf()
    document.add_linguistic_type("words", "Symbolic_Subdivision", timealignable=False)
    document.add_tier("Anna")
    document.add_tier("text 2", "words", "Anna")
    document.add_annotation("Anna", 500, 1500, "мама видит реку")
    document.add_ref_annotation("text 2", "Anna", 600, "mum sees a river")
    document.to_file(root / "talk.eaf")
    assert segments(root) == TALK[:1]

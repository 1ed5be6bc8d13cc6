import textwrap

import pandas as pd
import pytest
from typer.testing import CliRunner

from morphgrid.api.text import normalize
from morphgrid.cli.main import app
from morphgrid.errors import UserError

pytestmark = pytest.mark.filterwarnings("error")

TEXTS = ["Ещё 2 дня", "Мама мыла раму. Всё!"]
SENTENCES = ["еще два дня", "мама мыла раму", "все"]


@pytest.mark.parametrize(
    "text", ["\n".join(TEXTS), "\r\n".join(TEXTS), TEXTS, dict(enumerate(TEXTS)), pd.Series([*TEXTS, None])]
)
def test_any_form_of_a_text_gives_its_sentences(text):
    assert normalize(text, language="ru") == SENTENCES


def test_a_string_is_read_as_the_command_reads_its_file(tmp_path):
    sentence = "Старая кошка спала на крыше, а наши дети читали книги за большим столом и пили чай. "
    (file := tmp_path / "book").write_text(text := textwrap.fill(sentence * 12, 60), encoding="utf-8")
    printed = CliRunner().invoke(app, ["normalize", "--language", "ru", str(file)]).stdout.splitlines()
    assert normalize(text, "ru") == normalize(file, "ru") == normalize(str(file), "ru") == printed
    assert printed == [sentence.lower().replace(",", "").removesuffix(". ")] * 12


def test_replacements_come_before_the_languages_rules(tmp_path):
    (tmp_path / "table").write_text("5G\tpięć gie\n", encoding="utf-8")
    assert normalize("Sieć 5G", "pl", replacements=tmp_path / "table") == ["sieć pięć gie"]


def test_what_is_left_out_is_a_warning_at_the_callers_line():
    with pytest.warns(UserWarning, match="left out: foreign word: 2") as caught:
        assert normalize("Мама мыла раму. Hello world.", "ru") == ["мама мыла раму"]
    assert caught[0].filename == __file__


def test_a_mistyped_path_is_not_a_text():
    with pytest.raises(UserError, match="no such file"):
        normalize("мои книги/роман.txt", "ru")

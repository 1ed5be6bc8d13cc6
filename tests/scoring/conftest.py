import subprocess

import pytest


@pytest.fixture
def sclite(tmp_path):
    """NIST's report of the given kind on one system. Ids are speaker_number."""

    def run(references, hypotheses, report, title="hyp"):
        for name, texts in (("ref", references), (title, hypotheses)):
            lines = (f"{' '.join(words)} ({key})\n" for key, words in texts.items())
            (tmp_path / name).write_text("".join(lines), encoding="utf-8")
        command = ["sclite", "-r", "ref", "trn", "-h", title, "trn", "-i", "spu_id", "-o", report, "stdout"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=True).stdout

    return run

"""A run that is killed, starved or damaged gives an error or the right numbers."""

import os
import random
import re
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest

from morphgrid.engine.pools.local import LocalPool
from morphgrid.files import own_lines, read_json, read_table, write_lines
from morphgrid.pipeline import folders
from morphgrid.pipeline.results.scoring import Score
from morphgrid.resources import ROOT

WORDS = ("lm/word", "graph/tri3.word", "decode/tri3.word", "rescore/tri3.word.kn3")


def processes_in(folder):
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        with suppress(OSError):
            found += [link.parent.name] * (link.readlink() == folder)
    return found


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def kill_repeatedly(run, times, longest):
    """Finished tasks must be kept: none may be reported twice."""
    rng, finished = random.Random(times), []
    for _ in range(times):
        process = run.start()
        with suppress(subprocess.TimeoutExpired):
            process.wait(rng.uniform(0.5, longest))
        process.kill()
        finished += re.findall(r"\d+/\d+: (\S+), \d+ s", process.communicate()[1])
    finished += re.findall(r"\d+/\d+: (\S+), \d+ s", run().stderr)
    assert len(finished) == len(set(finished)) > 0
    eventually(lambda: not processes_in(run.exp))


def test_a_run_that_was_killed_ends_as_an_unbroken_one(small, tmp_path):
    run = small.copy(tmp_path / "exp")
    run.forget(*WORDS)
    kill_repeatedly(run, 3, 5)
    assert run.results == small.results


@pytest.mark.full
def test_twenty_kills_from_the_first_stage_to_the_last(small, recipe_run, tmp_path):
    run = recipe_run(tmp_path / "exp")
    kill_repeatedly(run, 20, 25)
    assert run.results == small.results


def test_a_second_run_is_refused_and_ctrl_c_leaves_no_process(small, tmp_path):
    run = small.copy(tmp_path / "exp")
    run.forget("am/tri2")
    process = run.start()
    eventually(lambda: len(processes_in(run.exp)) > 2)
    assert "Another run" in run(status=2).stderr
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode != 0
    eventually(lambda: not processes_in(run.exp), seconds=5)
    assert run.results == small.results


@pytest.mark.parametrize("victim", ["itself", "the server"])
def test_a_killed_job_leaves_no_process_and_stops_no_later_one(toys, tmp_path, victim):
    killed, later = toys.named("killed", toys.Probe(kills=victim)), toys.named("later", toys.Probe())
    killed.cost = 2
    with pytest.raises(AssertionError, match="it was killed"):
        toys.run(tmp_path, LocalPool(1), killed, later)
    assert (tmp_path / "later/seen.json").exists()
    eventually(lambda: not processes_in(tmp_path), seconds=60)


def test_when_one_cell_fails_the_others_finish(small, tmp_path):
    run = small.copy(tmp_path / "exp")
    write_lines(tmp_path / "cut.arpa", ["\\data\\", "ngram 1=3", "\\1-grams:", "-1 да"])
    message = run("--set", "lms.bad.arpa=cut.arpa", "--set", "grid.0.lms=[kn3, bad]", status=2).stderr
    assert re.search(r"Task lm/word/bad failed: .*cut\.arpa.*\nIts log: .*log/lm/word/bad\.log", message)
    assert (run.rows["tri3.word.bad", "test"]["status"], run.rows["tri3.word.bad", "test"]["wer"]) == (
        "failed",
        "",
    )
    assert run.rows["tri3.word.kn3", "test"] == small.rows["tri3.word.kn3", "test"]


def test_a_damaged_graph_is_rebuilt(small, tmp_path):
    run = small.copy(tmp_path / "exp")
    os.truncate(run.exp / "graph/tri3.word/HCLG.fst", 1000)
    assert re.findall(r"\d+/\d+: (\S+),", run().stderr) == ["graph/tri3.word"]
    assert run.results == small.results


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can mount a small disk")
@pytest.mark.parametrize(("megabytes", "task"), [(1, "lm/word/kn3"), (2, "graph/tri3.word")])
def test_a_full_disk_is_named(small, tmp_path, megabytes, task):
    run = small.copy(tmp_path / "exp")
    run.forget(task)
    (run.exp / ".morphgrid/work").mkdir()
    mounted = (
        f'mount -t tmpfs -o size={megabytes}m none "$1/.morphgrid/work" && exec "$2" --exp "$1" "${{@:3}}"'
    )
    command = [
        "unshare",
        "--mount",
        "bash",
        "-c",
        mounted,
        "-",
        run.exp,
        ROOT / "run.sh",
        "--recipe",
        run.recipe,
    ]
    result = subprocess.run(
        [*command, "--data", ROOT / "downloads", "--stop-stage", "7"],
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert (result.returncode, f"Task {task} failed: " in result.stderr) == (1, True)
    assert "the disk is full" in result.stderr
    assert not (run.exp / task).exists()


def test_an_utterance_that_was_not_decoded_counts_as_errors(small, tmp_path):
    run = small.copy(tmp_path / "exp")
    hypotheses = run.exp / "rescore/tri3.word.kn3/test"
    write_lines(hypotheses / "words.txt", list(own_lines(hypotheses / "words.txt"))[1:])
    fold = {
        "hypotheses": folders.Hypotheses(hypotheses),
        "data": folders.Speech(run.exp / "data"),
        "system": None,
    }
    notes = Score(folds={"": fold}, subset="test").make(tmp_path)
    figures, said = read_json(tmp_path / "figures.json"), list(read_table(tmp_path / "ref").values())
    assert figures["ref_words"] == int(small.rows["tri3.word.kn3", "test"]["ref_words"])
    assert figures["utterance_errors"][0] == len(said[0])
    assert "1 utterances could not be decoded" in notes[0]


def test_a_copy_rescores_on_a_machine_without_the_data(small, tmp_path):
    run = small.copy(tmp_path / "exp")
    run.forget("rescore/tri3.word.kn3")
    ran = re.findall(r"\d+/\d+: (\S+),", run("--data", str(tmp_path / "nothing"), "--stage", "9").stderr)
    assert {"rescore/tri3.word.kn3/dev", "rescore/tri3.word.kn3/test"} <= set(ran)
    assert {name.split("/")[0] for name in ran} <= {"rescore", "score", "report"}
    assert run.results == small.results


def test_the_folder_records_how_to_repeat_it(small):
    record = read_json(small.exp / "provenance.json")
    assert record["versions"].keys() >= {"kaldi", "numpy", "sentencepiece"}
    assert {name: len(digest) for name, digest in record["checksums"].items()} == {
        "festvox-ru": 64,
        "fortunes-ru": 64,
    }
    assert record["recipe"]["decoding"]["lattice_beam"] == 6

"""The scheduler and the experiment folder, on real but quick jobs."""

import io
import os
import re
import subprocess
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from rich.console import Console

from morphgrid.corpora.speech_formats.kaldi import PERMISSION
from morphgrid.engine.code import changed, merged, version
from morphgrid.engine.pools.base import write_script
from morphgrid.engine.pools.local import LocalPool
from morphgrid.engine.progress import Progress
from morphgrid.engine.scheduler import Scheduler
from morphgrid.engine.task import Source
from morphgrid.errors import UserError
from morphgrid.experiment.folder import ExperimentFolder
from morphgrid.experiment.staleness import require, stale_tasks
from morphgrid.files import own_lines, read_json, write_json, write_lines
from morphgrid.pipeline import STAGES
from morphgrid.pipeline.data.text import Normalize, SelectText


def normalizing(name, source, files=()):
    task = Normalize(language="ru", location=source, files=list(files))
    task.name = name
    return task


@pytest.fixture
def chain(tmp_path):
    (tmp_path / "book.txt").write_text("Кот спит.", encoding="utf-8")
    first = normalizing("first", Source(tmp_path / "book.txt"))
    second = SelectText(language="ru", sources={"book": first}, held_out=[])
    second.name = "second"
    return [first, second]


@pytest.fixture
def run(tmp_path):
    def run(tasks, terminal=False):
        experiment, screen = ExperimentFolder(tmp_path / "exp"), io.StringIO()
        with (
            experiment.locked(),
            Progress(tasks, STAGES, Console(file=screen, force_terminal=terminal)) as progress,
        ):
            run.failures = Scheduler(experiment, LocalPool(2), progress).run(tasks)
        run.screen = screen.getvalue()
        return re.findall(r"\d+/\d+: (\S+),", run.screen)

    return run


def test_only_stale_tasks_run(run, chain):
    assert run(chain) == ["first", "second"]
    assert run(chain) == []


def test_a_file_replaced_under_the_same_name_size_and_date_is_noticed(run, chain, tmp_path):
    run(chain)
    book = tmp_path / "book.txt"
    status = book.stat()
    time.sleep(0.02)
    book.write_text("Кит спит.", encoding="utf-8")
    os.utime(book, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert run(chain) == ["first", "second"]
    assert (tmp_path / "exp/second/sentences.txt").read_text(encoding="utf-8") == "кит спит\n"


def test_a_link_that_points_elsewhere_in_its_folder_is_noticed(run, tmp_path):
    link = tmp_path / "books/use/latest"
    for folder, line in {"a": "Кот спит.", "b": "Кит спит.", "use": "Пес ест."}.items():
        write_lines(tmp_path / "books" / folder / "book.txt", [line])
    task = normalizing("first", Source(tmp_path / "books"), ["use/latest/*.txt"])
    for target, expected in {"../a": "кот спит\n", "../b": "кит спит\n"}.items():
        link.unlink(missing_ok=True)
        link.symlink_to(target)
        assert run([task]) == ["first"]
        assert (tmp_path / "exp/first/sentences.txt").read_text(encoding="utf-8") == expected


@pytest.mark.parametrize(("given", "inherited"), [("1", ""), ("", "1")])
def test_a_job_may_run_commands_as_its_run_may_whatever_the_launcher_passes_on(
    tmp_path, monkeypatch, given, inherited
):
    monkeypatch.setenv(PERMISSION, given)
    *setting, _ = own_lines(write_script(tmp_path, Path("task"), Path("log")))
    command = ["bash", "-c", "\n".join([*setting, f"printf %s ${PERMISSION} ''"])]
    assert subprocess.check_output(command, env=os.environ | {PERMISSION: inherited}, text=True) == given


def test_a_damaged_file_is_rebuilt_and_an_equal_result_stops_there(run, chain, tmp_path):
    run(chain)
    (tmp_path / "exp/first/sentences.txt").write_text("кит спит\n", encoding="utf-8")
    assert run(chain) == ["first"]


def test_a_task_depends_on_the_code_that_it_used_and_no_other(run, chain, tmp_path):
    run(chain)
    path = tmp_path / "exp/.morphgrid/records/first.json"
    record = read_json(path)
    assert "module:languages/ru/normalize.py" in record["code"]
    assert not any("g2p" in name or "scheduler" in name or "kaldi:" in name for name in record["code"])
    write_json(path, record | {"code": {"module:corpora/text_formats/plain.py": "older"}})
    assert list(stale_tasks(ExperimentFolder(tmp_path / "exp"), chain).values()) == [
        "its code changed: corpora/text_formats/plain.py",
        "if first comes out changed",
    ]


def remade(exp, name, release, code):
    """As if `release` had made the task, with these versions of its code."""
    path = exp / f".morphgrid/records/{name}.json"
    record = read_json(path) | ({} if release == "this" else {"release": release})
    write_json(path, record | {"code": record["code"] | code})


@pytest.mark.parametrize(
    ("release", "code", "tasks", "refusal"),
    [
        ("this", {"package:razdel": "0"}, ["first", "second"], None),
        ("0.1.0", {"module:files.py": "older"}, ["first", "second"], None),
        ("this", {"module:files.py": "edited"}, ["first", "second"], "first, as its code changed: files.py"),
        ("0.1.0", {"module:files.py": "older"}, ["first"], "second, as others like it .* of files.py"),
    ],
)
def test_later_stages_build_on_another_machine_or_release_but_not_on_edited_or_mixed_code(
    run, chain, tmp_path, release, code, tasks, refusal
):
    chain[1] = normalizing("second", chain[0].location)
    run(chain)
    for name in tasks:
        remade(tmp_path / "exp", name, release, code)
    later = ExperimentFolder(tmp_path / "exp")
    if refusal:
        with pytest.raises(UserError, match=refusal):
            require(later, chain)
    else:
        require(later, chain)
        assert later.current.keys() == set(chain)


def test_code_that_changed_between_a_tasks_shards_matches_no_version():
    now = {name: version(name) for name in ("script:steps/decode.sh", "script:utils/jobs.sh")}
    assert changed(merged([now, now])) == []
    assert changed(merged([now, now | {"script:utils/jobs.sh": "older"}, now])) == ["utils/jobs.sh"]


def test_a_failure_stops_only_what_depends_on_it(run, chain, tmp_path):
    broken = normalizing("broken", Source(tmp_path), ["*.doc"])
    ran = run([broken, normalizing("after", broken), *chain])
    assert sorted(ran) == ["broken", "first", "second"]
    (failure,) = run.failures
    assert "matches *.doc" in failure.cause
    assert "Traceback" in failure.log.read_text(encoding="utf-8")
    assert not (tmp_path / "exp/broken").exists()


def test_a_terminal_gets_a_bar_per_stage(run, chain):
    run(chain, terminal=True)
    assert re.search(r"1 prepare speech and text .*2/2 .*done", run.screen)


def test_a_second_run_in_the_folder_is_refused(tmp_path):
    with (
        ExperimentFolder(tmp_path).locked(),
        pytest.raises(UserError, match="Another run"),
        ExperimentFolder(tmp_path).locked(),
    ):
        pass


def test_a_folder_of_the_users_own_is_never_written_to(chain, tmp_path):
    with pytest.raises(UserError, match="did not make"):
        ExperimentFolder(tmp_path)


@pytest.mark.parametrize("terminal", [False, True])
def test_a_long_task_shows_its_progress_and_the_time_left(chain, tmp_path, monkeypatch, terminal):
    task, screen, clock = chain[0], io.StringIO(), iter([100, 110])
    task.job = tmp_path
    monkeypatch.setattr("morphgrid.engine.task.time", SimpleNamespace(monotonic=lambda: next(clock)))
    monkeypatch.setattr("morphgrid.engine.progress.STATUS_SECONDS", 0.01)
    task.show_progress(20, 100)  # As after a resumption.
    task.show_progress(30, 100, "loss 1.50")
    with Progress([task], STAGES, Console(file=screen, force_terminal=terminal)) as progress:
        progress.started(task, tmp_path)
        deadline = time.monotonic() + 30
        while "first: 30%, loss 1.50, 0:01:10 left" not in screen.getvalue():
            assert time.monotonic() < deadline
            time.sleep(0.01)

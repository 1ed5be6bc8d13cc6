"""What a run shows while it works: a bar per stage on a terminal, and plain lines elsewhere."""

import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from typing import Self

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from morphgrid.engine.task import STATUS, Task

STATUS_SECONDS = 30.0
"""How often the progress of long tasks is printed when the output is not a terminal."""


@dataclass
class _Stage:
    tasks: list[Task]
    settled: set[Task] = field(default_factory=set)
    failures: int = 0
    running: dict[Task, float] = field(default_factory=dict)
    seconds: float = 0.0
    cost: float = 0.0
    """The total `Task.cost` of the tasks that took those seconds."""


class Progress:
    def __init__(self, tasks: Sequence[Task], titles: Sequence[str], console: Console) -> None:
        self._titles, self._console = titles, console
        numbers = sorted({task.stage for task in tasks})
        self._stages = {n: _Stage([task for task in tasks if task.stage == n]) for n in numbers}
        self._jobs: dict[Task, Path] = {}
        self._ended = threading.Event()
        self._live = Live(console=console, get_renderable=self._bars, refresh_per_second=2)

    def __enter__(self) -> Self:
        if self._console.is_terminal:
            self._live.start()
        else:
            threading.Thread(target=self._print_statuses, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self._live.stop()

    def started(self, task: Task, job: Path) -> None:
        self._jobs[task] = job
        self._stages[task.stage].running.setdefault(task, time.monotonic())

    def up_to_date(self, task: Task) -> None:
        self._settle(task, "")

    def skipped(self, task: Task) -> None:
        self._stages[task.stage].failures += 1
        self._settle(task, "")

    def failed(self, task: Task) -> None:
        self._stages[task.stage].failures += 1
        self._settle(task, "FAILED")

    def finished(self, task: Task, seconds: float, notes: Sequence[str]) -> None:
        stage = self._stages[task.stage]
        stage.seconds += seconds
        stage.cost += task.cost
        self._settle(task, f"{seconds:.0f} s")
        for note in notes:
            self._line(f"{task.name}: {note}")

    def _settle(self, task: Task, how: str) -> None:
        stage = self._stages[task.stage]
        stage.running.pop(task, None)
        self._jobs.pop(task, None)
        stage.settled.add(task)
        if self._console.is_terminal:
            return
        title = f"stage {task.stage} ({self._titles[task.stage]})"
        if how:
            self._line(f"{title} {len(stage.settled)}/{len(stage.tasks)}: {task.name}, {how}")
        elif len(stage.settled) == len(stage.tasks) and not stage.cost and not stage.failures:
            self._line(f"{title}: up to date")

    def _statuses(self) -> list[str]:
        """Return a line for each running task that has reported its progress."""
        found = []
        for task, job in dict(self._jobs).items():
            with suppress(OSError):
                found.append(f"{task.name}: {(job / STATUS).read_text(encoding='utf-8')}")
        return found

    def _print_statuses(self) -> None:
        while not self._ended.wait(STATUS_SECONDS):
            for status in self._statuses():
                self._line(status)

    def _line(self, text: str) -> None:
        self._console.print(Text(text), soft_wrap=True)

    def _bars(self) -> Group:
        table = Table.grid(padding=(0, 1))
        for number, stage in self._stages.items():
            done, total = len(stage.settled), len(stage.tasks)
            table.add_row(
                Text(f"{number:2} {self._titles[number]}", no_wrap=True),
                ProgressBar(total, done, width=16),
                Text(f"{done}/{total}", no_wrap=True),
                Text(self._state(stage), style="red" if stage.failures else "", no_wrap=True),
            )
        return Group(table, *(Text(f"   {status}", no_wrap=True) for status in self._statuses()))

    def _state(self, stage: _Stage) -> str:
        running = dict(stage.running)
        if len(stage.settled) == len(stage.tasks):
            return f"{stage.failures} not made" if stage.failures else "done"
        if not running:
            return "waiting"
        # `pace` is seconds per unit of cost. Until a stage has finished a task, the other stages' is used.
        timed = [stage] if stage.cost else self._stages.values()
        cost = sum(other.cost for other in timed)
        pace = sum(other.seconds for other in timed) / cost if cost else 1.0
        to_do = sum(task.cost for task in stage.tasks if task not in stage.settled) * pace
        spent = sum(min(time.monotonic() - since, 0.9 * task.cost * pace) for task, since in running.items())
        left = timedelta(seconds=round((to_do - spent) / len(running)))
        return f"{left} left  {next(iter(running)).name}"[:40]

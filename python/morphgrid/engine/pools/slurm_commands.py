"""Calling Slurm's commands in a clean environment, with retries while the controller is down."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Collection, Mapping

from morphgrid.errors import MorphgridError

_SETTING = re.compile(r"(SLURM|SBATCH|SQUEUE|SCANCEL|SINFO|SRUN|SALLOC)_")
_HOW_TO_CONNECT = {"SLURM_CONF", "SLURM_CONF_SERVER", "SLURM_JWT"}
_WHERE_TO_RUN = {"SLURM_CLUSTERS"} | {
    f"SBATCH_{name}"
    for name in ("ACCOUNT", "CLUSTERS", "CONSTRAINT", "GRES", "PARTITION", "QOS", "RESERVATION", "WCKEY")
}
_UNREACHABLE = re.compile(r"(?i)unable to contact|timed out|zero bytes|connection|temporarily|standby mode")
_CALL_SECONDS = 60
_PAUSE_SECONDS = 2


class RefusedError(MorphgridError):
    """Slurm was reachable, but rejected the job."""


class SlurmCommands:
    def __init__(self, outage_seconds: int, advice: str) -> None:
        self._outage_seconds = outage_seconds
        self._advice = advice
        self._queue_has_answered = False
        self._cluster: list[str] = []

    def submit(self, options: Mapping[str, object], script: str) -> str:
        """Queue a script, and return its job's number. An option whose value is empty is a flag.

        A call that timed out may have queued the job all the same. The second copy does no harm.
        """
        flags = [f"--{name}" if value == "" else f"--{name}={value}" for name, value in options.items()]
        answer = self._call(["sbatch", *flags, "--parsable"], self._outage_seconds, script)
        queued = re.search(r"^(\d+)(?:;(\S+))?$", answer, re.MULTILINE)
        if not queued:
            raise RefusedError(f"sbatch gave no job number: {answer.strip()}")
        self._cluster = [f"--clusters={queued[2]}"] if queued[2] else []
        return queued[1]

    def states(self) -> dict[str, tuple[str, str]]:
        """Return the state and reason of each of the user's jobs. Ended jobs stay listed for some minutes."""
        options = ["--me", "--all", "--noheader", "--array", "--states=all", "--format=%i %T %r"]
        # An squeue that has never worked is more likely broken than busy.
        patience = self._outage_seconds if self._queue_has_answered else min(self._outage_seconds, 60)
        answer = self._call(["squeue", *self._cluster, *options], patience)
        self._queue_has_answered = True
        jobs = re.findall(r"^ *(\d\S*) (\w+) (.*)$", answer, re.MULTILINE)
        return {number: (state, reason.strip()) for number, state, reason in jobs}

    def has_gpus(self, partitions: str | None) -> bool:
        """Whether the partitions named, or else those to which a job goes by default, have a GPU."""
        wanted = (partitions or os.environ.get("SBATCH_PARTITION", "")).split(",")
        answer = self._call(["sinfo", "--noheader", "--format=%P %G"], min(self._outage_seconds, 60))
        having = re.findall(r"^(\S+) (?:\S*,)?gpu:", answer, re.MULTILINE)
        return any(name.rstrip("*") in wanted if any(wanted) else name.endswith("*") for name in having)

    def cancel(self, numbers: Collection[str]) -> None:
        """Cancel jobs. If that fails, print the command with which the user can cancel them."""
        try:
            self._call(["scancel", *self._cluster, "--quiet", *numbers], min(self._outage_seconds, 15))
        except MorphgridError:
            command = " ".join(["scancel", *self._cluster, *numbers])
            print(f"Slurm could not be told to cancel its jobs. Run: {command}", file=sys.stderr)

    def _call(self, command: list[str], patience: float, script: str = "") -> str:
        """Return what the command prints, trying again for `patience` seconds."""
        submits = command[0] == "sbatch"
        # Slurm reads options from environment variables, and an allocation sets many of them. Those would
        # hide our jobs from squeue and scancel, or change what sbatch asks for.
        kept = _HOW_TO_CONNECT | _WHERE_TO_RUN if submits else _HOW_TO_CONNECT
        env = {name: value for name, value in os.environ.items() if name in kept or not _SETTING.match(name)}
        deadline, timeout = time.monotonic() + patience, min(patience, _CALL_SECONDS)
        while True:
            try:
                answer = subprocess.run(
                    command,
                    input=os.fsencode(script),
                    capture_output=True,
                    env=env,
                    timeout=timeout,
                    check=False,
                )
            except subprocess.TimeoutExpired:
                cause = "It gives no answer"
            else:
                if not answer.returncode:
                    return answer.stdout.decode(errors="replace")
                cause = " ".join(answer.stderr.decode(errors="replace").split())
                cause = cause or f"It ends with status {answer.returncode}"
                if submits and not _UNREACHABLE.search(cause):
                    raise RefusedError(cause)
            if time.monotonic() >= deadline:
                fault = f"Slurm's {command[0]} has not worked for {patience} s. {cause.rstrip('.')}."
                raise MorphgridError(f"{fault} {self._advice}")
            time.sleep(_PAUSE_SECONDS)

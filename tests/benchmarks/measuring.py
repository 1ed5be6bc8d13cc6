"""What the benchmarks share: timing a command, and printing a Markdown table."""

import os
import subprocess
import sys
import time


def measure(command, **options):
    """Wall seconds, CPU seconds and peak megabytes, with all its children. `options` are those of Popen."""
    begun = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), **{"stderr": subprocess.DEVNULL} | options)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {process.args}")
    return time.perf_counter() - begun, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))

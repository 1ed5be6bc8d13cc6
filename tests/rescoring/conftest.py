import random
import subprocess
from types import SimpleNamespace

import pytest

from morphgrid.rescoring.lattice import read_lattices

# Every marking at once, two tokens of one spelling, and tokens of several words.
SPELLINGS = ["", "а", "б", "аб", "а ", "б ", "аб ", " а", " б", " ", " ба ", "а б ", "б а б", "а"]


def random_lattice(rng):
    """Text in Kaldi's form, and every path as (tokens, graph, acoustic)."""
    size = rng.randint(1, 9)
    names = rng.sample(range(size), size)

    def weight():
        # Multiples of 1/16 are exact in single precision and in six printed digits.
        if rng.random() < 0.1:
            return 0.0, 0.0, ""
        graph, acoustic = rng.randint(-16, 64) / 16, rng.randint(-200, 800) / 8
        return graph, acoustic, f"\t{graph},{acoustic},{rng.choice(['', '7', '3_3_12'])}"

    lines, paths = [], []
    prefixes = [[((), 0.0, 0.0)]] + [[] for _ in range(size - 1)]
    for state in range(size):
        for _ in range(rng.randint(state == 0, 4) if state < size - 1 else 0):
            target, token = rng.randint(state + 1, min(state + 3, size - 1)), rng.randrange(len(SPELLINGS))
            graph, acoustic, text = weight()
            lines.append(f"{names[state]}\t{names[target]}\t{token}{text}")
            spoken = (token,) if token else ()
            prefixes[target] += [(t + spoken, g + graph, a + acoustic) for t, g, a in prefixes[state]]
        if rng.random() < (0.9 if state == size - 1 else 0.15):
            graph, acoustic, text = weight()
            lines.append(f"{names[state]}{text}")
            paths += [(t, g + graph, a + acoustic) for t, g, a in prefixes[state]]
    lines[1:] = rng.sample(lines[1:], len(lines[1:]))
    return "".join(f"{line}\n" for line in lines), paths


@pytest.fixture(scope="session")
def sample():
    """Random lattices, some of them without a path."""
    rng = random.Random(1)
    made = {f"u{number:03}": random_lattice(rng) for number in range(200)}
    text = "".join(f"{name} \n{body}\n" for name, (body, _) in made.items())
    return SimpleNamespace(
        text=text,
        lattices=read_lattices(text.splitlines()),
        names=list(made),
        paths={name: paths for name, (_, paths) in made.items() if paths},
        spellings=SPELLINGS,
    )


@pytest.fixture(scope="session")
def paths_of():
    """Enumerates the paths of lattices as the sample lists them."""

    def enumerate_paths(lattices):
        found, first_state, first_arc = {}, 0, 0
        counts = zip(lattices.state_counts.tolist(), lattices.arc_counts.tolist(), strict=True)
        for name, (states, arcs) in zip(lattices.utterances, counts, strict=True):
            prefixes = [[((), 0.0, 0.0)]] + [[] for _ in range(states)]
            for arc in range(first_arc, first_arc + arcs):
                spoken = (int(lattices.token[arc]),) if lattices.token[arc] else ()
                graph, acoustic = float(lattices.graph[arc]), float(lattices.acoustic[arc])
                before = prefixes[lattices.source[arc]]
                prefixes[lattices.target[arc]] += [
                    (t + spoken, g + graph, a + acoustic) for t, g, a in before
                ]
            for state in range(states):
                graph = float(lattices.final_graph[first_state + state])
                acoustic = float(lattices.final_acoustic[first_state + state])
                if graph < float("inf"):
                    found.setdefault(name, []).extend(
                        (t, g + graph, a + acoustic) for t, g, a in prefixes[state]
                    )
            first_state, first_arc = first_state + states, first_arc + arcs
        return found

    return enumerate_paths


@pytest.fixture
def kaldi(tmp_path, sample):
    """Runs a pipeline in a folder whose file `lat` holds the sample's lattices that have a path."""
    blocks = [block for block in sample.text.split("\n\n") if block[:4] in sample.paths]
    (tmp_path / "lat").write_text("\n\n".join(blocks) + "\n\n", encoding="utf-8")

    def run(command):
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-ec", command],
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()

    return run

"""The scores of an exported CTC model: python -m morphgrid.ctc.exported EXPORT-DIR DATA-DIR OUT-DIR"""

import sys
from pathlib import Path

from morphgrid.ctc import huggingface
from morphgrid.ctc.labels import Columns
from morphgrid.ctc.scores import write_posteriors, write_scores
from morphgrid.files import read_json, read_table
from morphgrid.neural.compute import all_cores
from morphgrid.neural.frames import Frames
from morphgrid.neural.inputs import exported_frames
from morphgrid.neural.network import Network, log_posteriors


def main(export: Path, data: Path, out: Path) -> None:
    """Write the scores of a data directory's recordings as one shard."""
    out.mkdir(parents=True, exist_ok=True)
    if ((model := export / "model") / "columns.json").exists():
        posteriors = huggingface.posteriors(export / "encoder", Columns.load(model), data, all_cores)
    else:
        posteriors = log_posteriors(
            Network.load(model), Frames([exported_frames(export, data, out)]), all_cores
        )
    write_posteriors(out, [read_table(data / "utt2spk")], posteriors)
    write_scores(out, out, read_json(export / "blank_penalty"))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

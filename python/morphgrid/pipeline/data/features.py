"""Stage 3: features."""

from morphgrid import kaldi
from morphgrid.engine.task import MANY, Resources
from morphgrid.files import own_lines, write_lines
from morphgrid.pipeline import folders
from morphgrid.pipeline.data.listening import Listen
from morphgrid.resources import ROOT


class MakeFeatures(Listen, folders.Features):
    stage, resources = 3, Resources(cores=MANY)

    sample_rate: int
    cepstra: int
    filters: int
    low_frequency: float
    high_frequency: float | None

    def shards(self) -> str:
        return f"{self.data.name}/{self.subset}/split"

    def options(self) -> list[str]:
        """Return the lines of mfcc.conf."""
        options = {
            "sample-frequency": self.sample_rate,
            "num-ceps": self.cepstra,
            "num-mel-bins": self.filters,
            "low-freq": self.low_frequency,
            "high-freq": self.high_frequency or 0,
        }
        return [*own_lines(ROOT / "conf/mfcc.conf"), *(f"--{key}={value}" for key, value in options.items())]

    def run(self) -> None:
        has_audio = (self.data.path / self.subset / "wav.scp").exists()
        write_lines(
            self.config, self.options() if has_audio else ["# The corpus came with features of its own."]
        )
        kaldi.step("make_features", self.data.path / self.subset, self.path, config=self.config)

"""The tasks that work on a text, with shards so small that a page of it makes several jobs."""

from unittest.mock import patch

from morphgrid.corpora import normalizing
from morphgrid.files import write_json
from morphgrid.ngram import counting
from morphgrid.pipeline.data.text import Normalize
from morphgrid.pipeline.units.inventory import CountNgrams


class NormalizeInSmallShards(Normalize):
    def run(self):
        normalizing.SHARD, normalizing.SHARDS_PER_JOB = 500, 4
        super().run()
        write_json(self.path / "seen.json", self.notes)


class CountInSmallPasses(CountNgrams):
    def run(self):
        with patch.multiple(counting, _PART_PLACES=200, _PASS_PLACES=500):
            super().run()
        write_json(self.path / "seen.json", self.notes)

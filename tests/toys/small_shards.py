"""The task that normalises text, with shards so small that a page of text makes several jobs."""

from morphgrid.corpora import normalizing
from morphgrid.files import write_json
from morphgrid.pipeline.data.text import Normalize


class NormalizeInSmallShards(Normalize):
    def run(self):
        normalizing.SHARD, normalizing.SHARDS_PER_JOB = 500, 4
        super().run()
        write_json(self.path / "seen.json", self.notes)

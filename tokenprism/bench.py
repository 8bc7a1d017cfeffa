"""The tokenizers to compare, and where the work is done: all of a study but its corpus."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from tokenprism import memory
from tokenprism.corpus.corpus import Corpus
from tokenprism.corpus.demos import demo_parallel
from tokenprism.corpus.holdout import HoldOut, hold_out, measure_whole
from tokenprism.corpus.parallel import ParallelText
from tokenprism.pretrained import Pretrained
from tokenprism.settings import Settings
from tokenprism.workspace import Workspace


@dataclass(frozen=True)
class Bench:
    settings: Settings = field(default_factory=Settings)
    workspace: Workspace = field(default_factory=Workspace)
    pretrained: Mapping[str, Pretrained] = field(default_factory=dict)
    """Each of `settings.pretrained`, loaded."""
    parallel: ParallelText = field(default_factory=demo_parallel)
    development: ParallelText | None = None
    """Guides parity and re-weighting, in place of the training half of `parallel`."""

    def split(self, corpus: Corpus, always: bool = False) -> HoldOut:
        """Hold text out if an algorithm is selected, or if `always`; else measure all of it."""
        method = hold_out if always or self.settings.algorithms else measure_whole
        sample = self.settings.sample
        return self.workspace.run(
            (method, corpus.digest, sample),
            "Setting text aside",
            lambda _: method(corpus).sampled(sample),
            lambda: memory.estimate_split_bytes(corpus),
        )

    def halves(self) -> tuple[ParallelText, ParallelText]:
        """Of the parallel text: one for training, and one for measuring."""
        key = "halves", self.parallel.corpus.digest
        return self.workspace.run(key, "Setting sentences aside", lambda _: self.parallel.halves())

    def apart(self, text: ParallelText, corpus: Corpus) -> ParallelText:
        """The rows of `text` that share nothing with the corpus."""
        return self.workspace.run(
            ("apart", text.corpus.digest, corpus.digest),
            "Keeping trained and measured sentences apart",
            lambda progress: text.apart_from(corpus, progress),
        )

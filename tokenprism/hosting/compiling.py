"""Compile the kernels in a process of their own: the compiler never gives its memory back."""

import subprocess
import sys
from contextlib import suppress
from functools import cache
from multiprocessing import Process
from pathlib import Path

import numpy as np

from tokenizers_impl import ALGORITHMS
from tokenizers_impl.arrays import Ragged
from tokenizers_impl.jit import share_cached
from tokenizers_impl.merging import learn_merges
from tokenizers_impl.progress import silent
from tokenprism.workspace import Reporter

_POLL_SECONDS = 0.1
# Ctrl-C reaches this process too, and would print its traceback.
_SCRIPT = (
    "import signal; signal.signal(signal.SIGINT, signal.SIG_DFL); "
    f"from {__name__} import _use_every_kernel; _use_every_kernel()"
)


@cache
def start() -> "subprocess.Popen[bytes] | None":
    """Unless they are on disk already. Should it fail, each is compiled when it is first used."""
    if share_cached() > 0.75:
        return None
    return subprocess.Popen([sys.executable, "-c", _SCRIPT], cwd=Path(__file__).parents[2])


def wait(report: Reporter) -> None:
    compiler = start()
    if compiler is None or compiler.poll() is not None:
        return
    with report("Compiling the tokenizers, which happens only once") as progress:
        while compiler.poll() is None:
            progress(share_cached())
            with suppress(subprocess.TimeoutExpired):
                compiler.wait(_POLL_SECONDS)


def _use_the_merge_engine() -> None:
    """And no kernel that has several signatures: two processes would mix up their files."""
    nothing = Ragged.from_lengths(np.zeros(0, np.int32), [])
    piece = Ragged.from_lengths(np.zeros(2, np.int32), [2])
    learn_merges(
        piece, np.ones(1, np.int64), letters=1, vocab_size=2, banned=nothing, progress=silent
    )


def _use_every_kernel() -> None:
    """The merge engine takes about half of the time, so it gets a core of its own."""
    engine = Process(target=_use_the_merge_engine)
    engine.start()
    _use(("word", "unigram"))
    engine.join()
    _use(tuple(ALGORITHMS))


def _use(algorithms: tuple[str, ...]) -> None:
    from tokenprism.bench import Bench
    from tokenprism.corpus.corpus import Corpus
    from tokenprism.corpus.demos import demo_parallel
    from tokenprism.settings import Settings
    from tokenprism.view import View
    from tokenprism.vocabulary_study import VocabularyStudy

    settings = Settings(algorithms=algorithms, vocab_size=300)
    study = View.of(Corpus("Sample", demo_parallel().corpus.documents[::10]), Bench(settings)).study
    study.scorecard()
    VocabularyStudy(study).found("word", "", "id", unused=False, limit=1)
    VocabularyStudy(study).distinctive_of_document("word", "un mot")

"""One timed job in a process of its own: the job on stdin, the result on stdout.

It runs in the project's environment or in that of the peers, so it imports by name.
"""

import io
import json
import os
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

Job = dict[str, Any]
Count = Callable[[list[str]], int]
Work = Callable[[list[str]], Any]

_SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]


def ours(job: Job) -> tuple[Work, Callable[[Any], Count]]:
    """Each trainer gives the timed work, and how to count tokens with its result."""
    train = import_module("tokenizers_impl").train
    return (
        lambda texts: train(texts, job["algorithm"], job["size"], job["pretokenizer"]),
        lambda tokenizer: lambda texts: int(tokenizer.count(texts).sum()),
    )


def hugging_face_trainer(algorithm: str, pattern: str, size: int) -> Work:
    library: Any = import_module("tokenizers")
    models, stages, trainers = library.models, library.pre_tokenizers, library.trainers
    options = {"vocab_size": size, "special_tokens": _SPECIAL, "show_progress": False}
    steps = [stages.Split(library.Regex(pattern), "isolated")]
    if algorithm in ("word", "wordpiece"):
        steps.append(stages.WhitespaceSplit())
    if algorithm == "byte-bpe":
        steps.append(stages.ByteLevel(add_prefix_space=False, use_regex=False))
        options["initial_alphabet"] = stages.ByteLevel.alphabet()
    if algorithm == "char":  # BPE with no room for a merge.
        options |= {"vocab_size": 0, "limit_alphabet": size - len(_SPECIAL)}
    if algorithm == "unigram":
        options["unk_token"] = "[UNK]"
    kind = {"word": "WordLevel", "wordpiece": "WordPiece", "unigram": "Unigram"}.get(
        algorithm, "BPE"
    )

    def train(texts: list[str]) -> Any:
        model = models.Unigram() if kind == "Unigram" else getattr(models, kind)(unk_token="[UNK]")
        tokenizer = library.Tokenizer(model)
        tokenizer.normalizer = library.normalizers.NFC()
        tokenizer.pre_tokenizer = stages.Sequence(steps)
        trainer = getattr(trainers, f"{kind.replace('BPE', 'Bpe')}Trainer")(**options)
        tokenizer.train_from_iterator(texts, trainer)
        return tokenizer

    return train


def hugging_face(job: Job) -> tuple[Work, Callable[[Any], Count]]:
    return (
        hugging_face_trainer(job["algorithm"], job["pattern"], job["size"]),
        lambda tokenizer: lambda texts: sum(map(len, tokenizer.encode_batch_fast(texts))),
    )


def _tiktoken(ranks: dict[bytes, int], pattern: str) -> Count:
    encoding = import_module("tiktoken").Encoding(
        "", pat_str=pattern, mergeable_ranks=ranks, special_tokens={}
    )
    threads = os.cpu_count()
    return lambda texts: sum(map(len, encoding.encode_ordinary_batch(texts, num_threads=threads)))


def rustbpe(job: Job) -> tuple[Work, Callable[[Any], Count]]:
    library = import_module("rustbpe")

    def train(texts: list[str]) -> Any:
        tokenizer = library.Tokenizer()
        tokenizer.train_from_iterator(
            iter(texts), job["size"] - len(_SPECIAL), pattern=job["pattern"]
        )
        return tokenizer

    def counter(tokenizer: Any) -> Count:
        ranks = {bytes(token): rank for token, rank in tokenizer.get_mergeable_ranks()}
        return _tiktoken(ranks, job["pattern"])

    return train, counter


def gigatoken(job: Job) -> tuple[Work, Callable[[Any], Count]]:
    """It has GPT-2's pattern built in."""
    train, size = import_module("gigatoken").train_bpe, job["size"] - len(_SPECIAL)
    return (
        lambda texts: train("\n".join(texts).encode(), size, [], separator=b"\n"),
        lambda learnt: _tiktoken(
            {token: rank for rank, token in learnt[0].items()}, job["pattern"]
        ),
    )


def sentencepiece(job: Job) -> tuple[Work, Callable[[Any], Count]]:
    """It takes no pattern, and cuts at spaces and changes of script."""
    library = import_module("sentencepiece")

    def train(texts: list[str]) -> Any:
        model = io.BytesIO()
        library.SentencePieceTrainer.train(
            sentence_iterator=iter(texts),
            model_writer=model,
            model_type=job["algorithm"],
            vocab_size=job["size"],
            hard_vocab_limit=False,
            character_coverage=1.0,
            max_sentence_length=1 << 16,
            normalization_rule_name="identity",
            remove_extra_whitespaces=False,
            num_threads=os.cpu_count(),
            minloglevel=2,
        )
        return library.SentencePieceProcessor(model_proto=model.getvalue())

    return train, lambda model: lambda texts: sum(map(len, model.encode(texts)))


def encoder(job: Job) -> Count:
    """All with one vocabulary."""
    if job["contender"] == "ours":
        own = import_module("tokenizers_impl").from_json(Path(job["tokenizer"]).read_bytes())
        return lambda texts: int(own.count(texts).sum())
    if job["contender"] == "tiktoken":
        return _tiktoken(
            {bytes.fromhex(token): rank for rank, token in enumerate(job["tokens"])}, job["pattern"]
        )
    # These two are quickest with their own built-in form of GPT-2's pattern.
    document = json.loads(Path(job["tokenizer"]).read_bytes())
    if job["pretokenizer"] == "gpt2":
        document["pre_tokenizer"] = document["decoder"] | {"use_regex": True}
    (path := Path(job["tokenizer"]).with_name("built-in.json")).write_text(json.dumps(document))
    if job["contender"] == "gigatoken":
        fast, count = (
            import_module("gigatoken").Tokenizer(str(path)),
            import_module("awkward").count,
        )
        return lambda texts: int(count(fast.encode_batch(texts), axis=None))
    compiled = import_module("tokenizers").Tokenizer.from_file(str(path)).compile()
    return lambda texts: sum(map(len, compiled.encode_batch(texts, encode_special_tokens=True)))


TRAINERS = {
    "ours": ours,
    "hugging-face": hugging_face,
    "rustbpe": rustbpe,
    "gigatoken": gigatoken,
    "sentencepiece": sentencepiece,
}


def megabytes(field: str, process: int | str = "self") -> float:
    """VmRSS is a process's memory now, and VmHWM its peak. Linux only."""
    lines = Path(f"/proc/{process}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024


def timed(work: Work, texts: list[str]) -> tuple[Any, dict[str, float]]:
    work([text[:200] for text in texts[:20]])  # Loads what is loaded on first use.
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    before, started = megabytes("VmRSS"), time.perf_counter()
    result = work(texts)
    return result, {"seconds": time.perf_counter() - started, "mb": megabytes("VmHWM") - before}


def lines_in(path: str) -> list[str]:
    with Path(path).open(encoding="utf-8", newline="\n") as file:
        return [line[:-1] for line in file]


def main() -> None:
    job = json.load(sys.stdin)
    if job["algorithm"] == "count":
        tokens, result = timed(encoder(job), lines_in(job["training"]))
    else:
        train, counter = TRAINERS[job["contender"]](job)
        model, result = timed(train, lines_in(job["training"]))
        tokens = counter(model)(lines_in(job["held_out"])) if job["count"] else None
    print("\n" + json.dumps(result | {"tokens": tokens}))


if __name__ == "__main__":
    main()

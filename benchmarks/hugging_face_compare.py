"""What `tokenprism compare FILE` does, as a short script on Hugging Face 0.23 would do it.

It leaves out the intervals, the digits and the Gini, and so has less to do.
"""

import sys
import zlib
from pathlib import Path

from icu4py.breakers import WordBreaker

from benchmarks.contenders import hugging_face_trainer


def main(path: str, pattern: str, size: str) -> None:
    lines = [line for line in Path(path).read_text(encoding="utf-8").split("\n") if line.strip()]
    training = [line for line in lines if zlib.crc32(line.encode()) % 5]
    held_out = [line for line in lines if not zlib.crc32(line.encode()) % 5]
    words = sum(any(map(str.isalnum, each)) for each in WordBreaker("\n".join(held_out), "en"))
    for algorithm in ("word", "char", "bpe", "byte-bpe", "wordpiece", "unigram"):
        tokenizer = hugging_face_trainer(algorithm, pattern, int(size))(training)
        ids = [each.ids for each in tokenizer.encode_batch_fast(held_out)]
        unknown = tokenizer.token_to_id("[UNK]")
        print(algorithm, sum(map(len, ids)) / words, sum(row.count(unknown) for row in ids) / words)


if __name__ == "__main__":
    main(*sys.argv[1:])

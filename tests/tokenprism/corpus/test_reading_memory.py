"""Each reader reserves memory before it allocates it, also for many short rows."""

import gzip
import tracemalloc
from dataclasses import replace

import pandas as pd
import pyarrow as pa
import pytest

from tests.tokenprism.corpus.test_formats import tmx, workbook
from tokenprism import memory
from tokenprism.corpus.archives import unpacked
from tokenprism.corpus.files import SourceFile
from tokenprism.corpus.options import ReadOptions
from tokenprism.corpus.reading import read_corpus

WORDS = [f"w{number % 50}" for number in range(20_000)]
FRAME = pd.DataFrame({"text": WORDS, "label": "xy"})
SERIALIZERS = {
    "lines.txt": lambda: "\n".join(WORDS),
    "lines.txt.gz": lambda: gzip.compress("\n".join(WORDS).encode()),
    "emoji.csv": lambda: "text\n" + ("a long row of text " * 50 + "\n") * 2_000 + "🦜",
    "rows.csv": lambda: FRAME.to_csv(index=False),
    "records.jsonl": lambda: FRAME.to_json(orient="records", lines=True),
    "rows.json": lambda: FRAME.to_json(orient="values"),
    "columns.json": FRAME.to_json,
    "rows.parquet": FRAME.to_parquet,
    "lists.parquet": lambda: pd.DataFrame({"text": [WORDS] * 4}).to_parquet(),
    "rows.xlsx": lambda: workbook(Data=FRAME[:5_000].to_numpy().tolist()),
    "units.tmx": lambda: tmx(*WORDS),
}


@pytest.mark.parametrize("name", SERIALIZERS)
def test_reservation_covers_peak_allocation(name):
    content, reservations = SERIALIZERS[name](), []
    file = SourceFile(name, content.encode() if isinstance(content, str) else content)
    read_corpus([file], ReadOptions())  # Imports the reader's library.
    files = unpacked([replace(file, reserve_memory=reservations.append)])
    reservations.append(memory.to_read(len(files[0].data)))
    tracemalloc.start()
    try:
        read_corpus(files, ReadOptions(encoding=None if "parquet" in name else "utf-8"))
        peak_bytes = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak_bytes <= sum(reservations) <= 5 * peak_bytes


def test_parquet_is_rejected_before_any_row_is_read(monkeypatch):
    def reserve(byte_count):
        if byte_count > 1 << 20:
            raise MemoryError

    file = SourceFile("a.parquet", FRAME.to_parquet(), reserve_memory=reserve)
    monkeypatch.setattr(pa.parquet.ParquetFile, "iter_batches", None)
    with pytest.raises(MemoryError):
        read_corpus([file], ReadOptions())

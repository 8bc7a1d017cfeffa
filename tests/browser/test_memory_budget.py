"""No upload takes the server past its budget, or locks other users out."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from benchmarks.contenders import megabytes
from benchmarks.visitor import Visitor, serving
from tokenprism import rule_based

BUDGET_MB = 690


def build_parquet(row_count):
    texts = [f"status ok {number}" for number in range(50)] * (row_count // 50)
    return pd.DataFrame({"text": texts}).to_parquet()


def build_lines(row_count):
    return "".join(f"word{number}\n" for number in range(1_000)).encode() * (row_count // 1_000)


def build_csv(row_count):
    rows = (f"{number},status is ok {number % 50},a\n" for number in range(row_count))
    return "".join(["id,text,label\n", *rows]).encode()


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
@pytest.mark.parametrize(
    ("name", "build_file", "row_count"),
    [
        ("status.parquet", build_parquet, 5_000_000),
        ("words.txt", build_lines, 3_800_000),
        ("rows.csv", build_csv, 1_150_000),
        # By their bytes alone, these two would fit.
        ("words.txt", build_lines, 2_500_000),
        ("rows.csv", build_csv, 800_000),
    ],
)
def test_upload_of_many_rows_stays_within_the_budget(name, build_file, row_count):
    data = build_file(row_count)
    with serving(TOKENPRISM_MEMORY_MB=str(BUDGET_MB)) as server, ThreadPoolExecutor() as pool:
        uploader, other = Visitor(server), Visitor(server)
        uploader.open("corpus", "corpus=by-hand")
        upload = pool.submit(uploader.upload, name, data)
        other.open("overview")
        upload.result()
        other.open("fertility")
        assert other.errors == []
        (error,) = uploader.errors
        assert "The upload was not read" in error
        assert megabytes("VmHWM", server.process) < BUDGET_MB
        uploader.close()
        other.close()


def test_upload_of_a_closed_tab_is_evicted_for_the_next_user():
    data = (b"some words " * 100 + b"\n") * 20_000
    with serving(TOKENPRISM_MEMORY_MB=str(640 + (rule_based.bytes_held() >> 20))) as server:
        owner, other = Visitor(server), Visitor(server)
        for visitor in (owner, other):
            visitor.open("corpus", "corpus=by-hand")
            visitor.upload("large.txt", data)
        assert owner.errors == []
        assert "The upload was not read" in other.errors.pop()
        owner.close()
        other.open("corpus")
        other.upload("large.txt", data)
        assert other.errors == []
        other.close()

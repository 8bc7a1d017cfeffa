from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from tokenizers_impl import InputError, train

FRAME = pd.DataFrame({"text": ["ab ab", "ab"], "label": ["x", "y"]})


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (FRAME, "got DataFrame. Pass one column"),
        (pa.Table.from_pandas(FRAME), "got Table. Pass one column"),
        (FRAME.to_numpy(), "got ndarray. Pass one column"),
        (FRAME.to_dict("list"), "got dict"),
        ("some text", "got str"),
        (Path("corpus.txt"), "Path"),
        (pd.Series(["a", None]), r"texts\[1\] must be a string"),
        ([["a", "b"]], r"texts\[0\] must be a string"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_train_and_count_reject_input_that_is_not_texts(published, texts, cause):
    for function in (train, train(["a"]).count, published("gpt2").count):
        with pytest.raises(InputError, match=cause):
            function(texts)


@pytest.mark.parametrize("convert", [pd.Series, np.array, tuple, iter])
def test_train_accepts_any_iterable_of_strings(convert):
    assert train(convert(["ab ab", "ab"])).to_json() == train(["ab ab", "ab"]).to_json()


def test_train_validates_parallel():
    with pytest.raises(InputError, match=r"parallel\['en'\] must be an iterable of strings"):
        train(["a"], "parity-bpe", parallel={"en": "one sentence"})
    with pytest.raises(InputError, match="parallel must map"):
        train(["a"], "parity-bpe", parallel=[["a"], ["b"]])

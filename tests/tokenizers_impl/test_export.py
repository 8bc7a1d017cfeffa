import json
import os
import random
import subprocess
import sys
import unicodedata
from itertools import product
from pathlib import Path

import pytest

from tokenizers_impl import (
    ALGORITHMS,
    DIGIT_RULES,
    PRETOKENIZERS,
    Documents,
    InputError,
    from_json,
    train,
)

OLDER_LIBRARY = Path(sys.prefix) / "tokenizers-0.23"
STORED = Path(__file__).with_name("stored")
SAVABLE = [name for name in ALGORITHMS if name != "boundless-bpe"]
AWKWARD = (
    "  \n\r\t'’###sStTlLdmvreſKİıΣςß1234567890٣५²½.,-\u00a0\u2028\u3000\x1c\x85\u180e"
    "\u200b\u200c\u200d\ufeff\u0301\u0323\u093f\0é😀a▁Ġ"
)
ENCODE = """
import hashlib, json, sys, tokenizers
texts, paths = json.load(sys.stdin)
digests = []
for path in paths:
    tokenizer = tokenizers.Tokenizer.from_file(path)
    tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
    digests.append([hash(tuple(each.ids)) for each in tokenizer.encode_batch(texts)])
json.dump([tokenizers.__version__, digests], sys.stdout)
"""


def generated(count):
    chance = random.Random(0)
    assigned = [
        chr(point)
        for point in range(0x20000)
        if unicodedata.ucd_3_2_0.category(chr(point)) not in ("Cn", "Cs", "Co")
        and not 0x3500 < point < 0xD000
    ]
    mixed = [
        "".join(chance.choice(AWKWARD if chance.random() < 0.8 else assigned) for _ in range(size))
        for size in chance.choices(range(30), k=count)
    ]
    return mixed + ["".join(assigned[at : at + 40]) for at in range(0, len(assigned), 40)]


@pytest.fixture(scope="module")
def exported(flores, tmp_path_factory):
    """The test texts, and for each file a hash of each text's ids."""
    noise, folder = generated(1_200), tmp_path_factory.mktemp("exported")
    training = Documents(
        [line for lines in flores["dev"].values() for line in lines[:12]] + noise[:500]
    )
    texts = Documents([line for lines in flores["devtest"].values() for line in lines[:25]] + noise)
    expected, parallel = {}, {name: flores["dev"][name][:12] for name in ("eng_Latn", "tha_Thai")}
    recipes = product(SAVABLE, PRETOKENIZERS, [None, *DIGIT_RULES])
    for number, (algorithm, pretokenizer, digits) in enumerate(recipes):
        if digits is None or digits != PRETOKENIZERS[pretokenizer].own_digits:
            options = {"digits": digits, "lowercase": number % 3 == 0, "nfc": number % 7 > 0}
            tokenizer = train(
                training, algorithm, 5_000, pretokenizer, parallel=parallel, **options
            )
            tokenizer.save(path := folder / f"{algorithm} {pretokenizer} {digits}.json")
            expected[str(path)] = [hash(tuple(row)) for row in tokenizer.ids(texts).tolist()]
    return list(texts), expected


@pytest.mark.parametrize("version", ["1.", "0.23."])
def test_the_library_gives_the_same_ids(exported, version):
    texts, expected = exported
    if version == "0.23." and not OLDER_LIBRARY.is_dir():
        pytest.skip("tokenizers 0.23 is not there. `make test` installs it.")
    environment = os.environ | {"PYTHONPATH": str(OLDER_LIBRARY) * (version == "0.23.")}
    request = json.dumps([texts, list(expected)]).encode()
    answer = subprocess.check_output([sys.executable, "-c", ENCODE], input=request, env=environment)
    used, found = json.loads(answer)
    assert used.startswith(version)
    for (path, ours), theirs in zip(expected.items(), found, strict=True):
        assert not [text for text, a, b in zip(texts, ours, theirs, strict=True) if a != b], path


@pytest.mark.parametrize("algorithm", SAVABLE)
def test_a_saved_tokenizer_comes_back_whole(algorithm):
    texts = [*generated(60)[:60], "a [PAD] b"]
    tokenizer = train(texts, algorithm, 600, "whitespace", lowercase=True)
    again = from_json(tokenizer.to_json().encode("utf-8-sig"))
    assert again.to_json() == tokenizer.to_json()
    assert [again.encode(text) for text in texts] == [tokenizer.encode(text) for text in texts]


@pytest.mark.parametrize(
    "path", sorted(STORED.glob("*.tokenizer.json")), ids=lambda path: path.name
)
def test_files_of_earlier_releases_still_open(path):
    recorded = json.loads((STORED / "ids.json").read_text(encoding="utf-8"))
    tokenizer = from_json(path.read_bytes())
    assert tokenizer.has_spans
    assert tokenizer.encode(recorded["text"]).ids == recorded[path.name]


@pytest.mark.parametrize(
    ("name", "tokens"),
    [("1-gpt4-unanchored", ["a", "\n", "  "]), ("1-gpt4", ["a", "\n  "])],
)
def test_stored_gpt4_file_keeps_its_own_pattern(name, tokens):
    tokenizer = from_json((STORED / f"{name}.tokenizer.json").read_bytes())
    assert tokenizer.encode("a\n  ").tokens == tokens


def test_boundless_bpe_says_why_it_has_no_file(tmp_path):
    with pytest.raises(InputError, match="no way to say so"):
        train(["a b"], "boundless-bpe").save(tmp_path / "a.json")
    assert not list(tmp_path.iterdir())


def test_an_edited_file_is_run_as_it_now_stands():
    document = json.loads(train(["ab ab"], "bpe").to_json())
    document["normalizer"] = {"type": "Replace", "pattern": {"String": "x"}, "content": "ab"}
    assert from_json(json.dumps(document).encode()).encode("x").tokens == ["ab"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ('{"a": 1}', "no model"),
        ('{"model": {"type": "WordLevel", "vocab": "/etc/hosts"}}', "no model"),
        ('{"model": {"type": "WordLevel", "vocab": {"a": 4000000000}}}', "limit is 5,000,000"),
        ('{"model": {"type": "Nonsense", "vocab": {"a": 0}}}', "not a usable"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_is_no_tokenizer_is_named(content, cause):
    with pytest.raises(InputError, match=f"^x.json .*{cause}"):
        from_json(content.encode(), "x.json")


def test_a_damaged_file_gives_a_tokenizer_or_a_message():
    chance, opened = random.Random(0), 0
    files = [train(["ab abc 12 é"], name, 270).to_json() for name in SAVABLE]
    for _ in range(400):
        document = json.loads(chance.choice(files))
        place = document
        while isinstance(place[key := _any_key(place, chance)], dict | list) and place[key]:
            if chance.random() < 0.2:
                break
            place = place[key]
        place[key] = chance.choice([None, 0, -1, 7, 1e999, "", "a" * 300, [], {}, "\ud800"])
        try:
            tokenizer = from_json(json.dumps(document).encode())
            tokenizer.decode(tokenizer.encode("ab Q " + "a" * 300).ids)
            opened += 1
        except InputError:
            pass
    assert 20 < opened < 400


def _any_key(container, chance):
    keys = list(container) if isinstance(container, dict) else range(len(container))
    return "model" if "model" in keys and chance.random() < 0.7 else chance.choice(keys)

import random

import pytest

from tests.tokenizers_impl import reference
from tokenizers_impl import ALGORITHMS, SPECIAL_TOKENS, Documents, Recipe, train
from tokenizers_impl.training_text import Part
from tokenprism.corpus.demos import demo_corpus

SEEDS = range(60)


class Case:
    """A small corpus over few letters, where ties, overlaps and repeats are common."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.letters = self.random.choice(["ab", "abc", "aab#", "abcdé中", "ab1.'s🦜"])
        self.words = [self.word(self.letters) for _ in range(self.random.randint(1, 25))]
        self.texts = [self.text(self.words) for _ in range(self.random.randint(1, 12))]
        self.unseen = self.text(self.words + [self.word(self.letters + "Q") for _ in range(20)])
        self.room = self.random.choice([2, 5, 10, 15, 25, 40, 300])
        self.size = self.room + len(SPECIAL_TOKENS)
        self.split = {"pretokenizer": self.random.choice(["unicode", "gpt2", "gpt4", "whitespace"])}

    def word(self, letters):
        return "".join(self.random.choices(letters, k=self.random.randint(1, 7)))

    def text(self, words):
        return " ".join(self.random.choices(words, k=self.random.randint(1, 12)))

    def running(self, keep_space=True):
        return list(
            reference.piece_counts(self.texts, keep_space=keep_space, **self.split).elements()
        )

    def unseen_pieces(self, keep_space=True):
        return reference.pieces(self.unseen, keep_space=keep_space, **self.split)

    def train(self, algorithm, extra_room=0, **options):
        return train(self.texts, algorithm, self.size + extra_room, **self.split, **options)


@pytest.fixture(params=SEEDS)
def case(request):
    return Case(request.param)


def learnt(tokenizer):
    return tokenizer.vocabulary[len(SPECIAL_TOKENS) :]


def known_or_unk(tokens, vocabulary):
    return [token if token in vocabulary else reference.UNK for token in tokens]


def test_word(case):
    min_count = case.random.randint(1, 3)
    counts = reference.piece_counts(case.texts, keep_space=False, **case.split)
    frequent = {word: count for word, count in counts.items() if count >= min_count}
    vocabulary = reference.most_frequent(frequent, case.room)
    tokenizer = case.train("word", min_count=min_count)
    assert learnt(tokenizer) == vocabulary
    expected = known_or_unk(case.unseen_pieces(keep_space=False), vocabulary)
    assert tokenizer.encode(case.unseen).tokens == expected


def test_char(case):
    vocabulary = reference.alphabet(case.texts, case.room)
    tokenizer = case.train("char")
    assert learnt(tokenizer) == vocabulary
    assert tokenizer.encode(case.unseen).tokens == known_or_unk(case.unseen, vocabulary)


def test_bpe(case):
    words = [list(word) for word in case.running()]
    vocabulary, merges = reference.learn_merges(
        words, reference.alphabet(words, case.room), case.room
    )
    tokenizer = case.train("bpe")
    assert learnt(tokenizer) == vocabulary
    tokens = [
        t for piece in case.unseen_pieces() for t in reference.apply_merges(list(piece), merges)
    ]
    assert tokenizer.encode(case.unseen).tokens == known_or_unk(tokens, vocabulary)


def test_byte_bpe(case):
    spell, all_bytes = reference.byte_letters, reference.ALL_BYTES
    words = [spell(word) for word in case.running()]
    vocabulary, merges = reference.learn_merges(words, all_bytes, case.room + 256)
    tokenizer = case.train("byte-bpe", extra_room=256)
    token_bytes = tokenizer.spellings
    assert token_bytes[len(SPECIAL_TOKENS) :] == vocabulary
    tokens = [
        t for piece in case.unseen_pieces() for t in reference.apply_merges(spell(piece), merges)
    ]
    assert [token_bytes[token] for token in tokenizer.encode(case.unseen).ids] == tokens


@pytest.mark.parametrize(
    ("name", "score"), [("likelihood", reference.by_likelihood), ("ratio", reference.by_ratio)]
)
def test_wordpiece(case, name, score):
    running = reference.hashes_cut_off(case.running(keep_space=False))
    vocabulary = reference.train_wordpiece(running, case.room, score)
    tokenizer = case.train("wordpiece", wordpiece_score=name)
    assert learnt(tokenizer) == ["##" * continues + text for text, continues in vocabulary]
    words = reference.hashes_cut_off(case.unseen_pieces(keep_space=False))
    tokens = [token for word in words for token in reference.longest_match(word, vocabulary)]
    assert tokenizer.encode(case.unseen).tokens == tokens


def test_unigram(case):
    scores = reference.train_unigram(reference.piece_counts(case.texts, **case.split), case.room)
    tokenizer = case.train("unigram")
    assert learnt(tokenizer) == list(scores)
    assert tokenizer.model.scores.tolist() == pytest.approx(list(scores.values()), abs=0.0005)
    scores = dict(zip(scores, tokenizer.model.scores.tolist(), strict=True))
    for piece in case.unseen_pieces():
        if paths := reference.segmentations(piece, scores):
            best = max(sum(scores[token] for token in path) for path in paths)
            tokens = tokenizer.encode(piece).tokens
            assert tokens in paths
            assert sum(scores[token] for token in tokens) == pytest.approx(best)


def spelt(tokenizer, text):
    return [tokenizer.spelling(token) for token in tokenizer.encode(text).ids]


def test_super_bpe(case):
    size, pretokenizer = case.size + 256, case.split["pretokenizer"]
    transition = 256 + len(SPECIAL_TOKENS) + case.random.randint(0, min(case.room, 30))
    vocabulary, merges = reference.train_super_bpe(
        case.texts, pretokenizer, transition - len(SPECIAL_TOKENS), case.room + 256
    )
    tokenizer = case.train("superbpe", extra_room=256, transition=transition / size)
    assert tokenizer.spellings[len(SPECIAL_TOKENS) :] == vocabulary
    for text in (case.unseen, case.texts[0]):
        rows = map(reference.byte_letters, reference.phrases(text, pretokenizer))
        assert spelt(tokenizer, text) == [
            t for row in rows for t in reference.apply_merges(row, merges)
        ]


def test_boundless_bpe(case):
    pretokenizer = case.split["pretokenizer"]
    vocabulary, steps = reference.train_boundless_bpe(case.texts, pretokenizer, case.room + 256)
    tokenizer = case.train("boundless-bpe", extra_room=256)
    assert tokenizer.spellings[len(SPECIAL_TOKENS) :] == vocabulary
    for text in (case.unseen, case.texts[0]):
        document = reference.boundless_document(text, pretokenizer)
        for step in steps:
            document = reference.boundless_step(document, *step)
        assert spelt(tokenizer, text) == [token for _, tokens in document for token in tokens]


def test_parity_bpe(case):
    def texts(letters, count):
        # Long enough that the language of each is beyond doubt.
        return [" ".join(case.word(letters) for _ in range(40)) + " ab" for _ in range(count)]

    alphabets = {"latin": "abc", "greek": "αβγ", "han": "中文"}
    training = {name: texts(each, case.random.randint(1, 3)) for name, each in alphabets.items()}
    development = {name: texts(each, 2) for name, each in alphabets.items()}
    room = 256 + min(case.room, 60)
    everything = [text for own in training.values() for text in own]
    tokenizer = train(everything, "parity-bpe", room + len(SPECIAL_TOKENS), parallel=development)
    expected = reference.train_parity_bpe(training, development, room)
    assert tokenizer.spellings[len(SPECIAL_TOKENS) :] == expected


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("seed", range(12))
def test_each_point_of_a_sweep_is_a_direct_training(algorithm, seed):
    case, lowest = Case(seed), ALGORITHMS[algorithm].min_vocab_size
    sizes = [lowest + extra for extra in (0, 2, 7, 20, 45, 400)]
    swept = Recipe(algorithm, **case.split).sweep(sizes, [Part(Documents(case.texts))])
    for size in sizes:
        direct = train(case.texts, algorithm, size, **case.split)
        assert swept[size].vocabulary == direct.vocabulary
        assert swept[size].encode(case.unseen) == direct.encode(case.unseen)


@pytest.mark.parametrize("algorithm", ["superbpe", "boundless-bpe"])
@pytest.mark.parametrize(("lines", "size"), [(40, 2_000), (400, 400), (400, 3_000)])
def test_leaving_out_rare_pairs_changes_no_merge(algorithm, lines, size):
    parts = [Part(Documents(demo_corpus("speeches").documents[:lines]))]
    whole, pruned = (Recipe(algorithm, size).train(parts, record=kept) for kept in (True, False))
    assert pruned.vocabulary == whole.vocabulary

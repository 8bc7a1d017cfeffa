"""Each algorithm in its most obvious form, for the fast ones to agree with."""

import math
import unicodedata
from collections import Counter
from itertools import pairwise

import regex

from tokenizers_impl import SPECIAL_TOKENS
from tokenizers_impl.pretokenizers import phrase_pattern, split_pattern, word_pattern
from tokenizers_impl.unigram.trainer import COUNT_FLOOR, LOSS_DECIMALS

UNK = "[UNK]"


def pieces(text, pretokenizer="unicode", digits=None, keep_space=True):
    found = regex.findall(split_pattern(pretokenizer, digits), unicodedata.normalize("NFC", text))
    return found if keep_space else [piece.strip() for piece in found if piece.strip()]


def hashes_cut_off(pieces):
    return [part for piece in pieces for part in regex.findall(r"\G#(?=#)|.+", piece)]


def piece_counts(texts, **options):
    return Counter(piece for text in texts for piece in pieces(text, **options))


def most_frequent(counts, room):
    return sorted(counts, key=lambda item: (-counts[item], item))[:room]


def alphabet(words, room):
    return sorted(most_frequent(Counter(letter for word in words for letter in word), room))


def merge(word, pair, token):
    merged, index = [], 0
    while index < len(word):
        hit = tuple(word[index : index + 2]) == pair
        merged.append(token if hit else word[index])
        index += 2 if hit else 1
    return merged


def by_count(together, left, right, total):
    return together


def by_likelihood(together, left, right, total):
    return together * math.log(total * together / (left * right))


def by_ratio(together, left, right, total):
    return together / (left * right)


def learn_merges(words, vocabulary, room, score=by_count, join=lambda a, b: a + b, banned=()):
    """Recounts everything at every step. `words` are running words, as lists of tokens."""
    vocabulary, merges = list(vocabulary), []
    while len(vocabulary) < room:
        pairs = Counter(pair for word in words for pair in pairwise(word))
        tokens = Counter(token for word in words for token in word)
        ranked = sorted(
            (
                -score(count, tokens[a], tokens[b], tokens.total()),
                vocabulary.index(a),
                vocabulary.index(b),
            )
            for (a, b), count in pairs.items()
            if not any(join(a, b)[: len(prefix)] == prefix for prefix in banned)
        )
        if not ranked:
            break
        pair = vocabulary[ranked[0][1]], vocabulary[ranked[0][2]]
        if join(*pair) not in vocabulary:
            vocabulary.append(join(*pair))
        merges.append(pair)
        words = [merge(word, pair, join(*pair)) for word in words]
    return vocabulary, merges


def apply_merges(word, merges):
    for pair in merges:
        word = merge(word, pair, pair[0] + pair[1])
    return word


def train_wordpiece(words, room, score):
    """A token is a tuple of (character, continues the word)."""

    def letters(word):
        return [((character, index > 0),) for index, character in enumerate(word)]

    spelled = [letters(word) for word in words]
    banned = [sum(letters(word), ()) for word in SPECIAL_TOKENS]
    vocabulary, _ = learn_merges(spelled, alphabet(spelled, room), room, score, banned=banned)
    return [("".join(character for character, _ in token), token[0][1]) for token in vocabulary]


def longest_match(word, vocabulary):
    tokens, rest = [], word
    while rest:
        prefixes = [
            rest[:n] for n in range(len(rest), 0, -1) if (rest[:n], bool(tokens)) in vocabulary
        ]
        if not prefixes:
            return [UNK]
        tokens.append("##" * bool(tokens) + prefixes[0])
        rest = rest[len(prefixes[0]) :]
    return tokens


def segmentations(text, tokens):
    """Those with the longest last token first."""
    if not text:
        return [[]]
    return [
        [*start, text[cut:]]
        for cut in range(len(text))
        if text[cut:] in tokens
        for start in segmentations(text[:cut], tokens)
    ]


def train_unigram(counts, room):
    """Enumerates every segmentation in place of forward-backward and Viterbi."""
    substrings = Counter(
        piece[start:end]
        for piece in counts.elements()
        for start in range(len(piece))
        for end in range(start + 1, min(start + 16, len(piece)) + 1)
    )
    letters = alphabet(list(counts.elements()), room)
    usage = {letter: substrings[letter] for letter in letters}
    if len(letters) < room:
        always_continued = {
            each[:-1] for each, n in substrings.items() if substrings[each[:-1]] == n
        }
        seeds = [
            s for s, n in substrings.items() if len(s) > 1 and n > 1 and s not in always_continued
        ]
        seeds.sort(key=lambda seed: (-substrings[seed] * len(seed), len(seed), seed))
        usage |= {seed: substrings[seed] * len(seed) for seed in seeds}
        while len(usage := _em_step(counts, _em_step(counts, usage))) > room:
            longer = sorted(list(usage)[len(letters) :], key=lambda token: -_loss(token, usage))
            kept = {*letters, *longer[: max(room, int(0.75 * len(usage))) - len(letters)]}
            usage = {token: count for token, count in usage.items() if token in kept}
    return {token: math.log(count / sum(usage.values())) for token, count in usage.items()}


def _em_step(counts, usage):
    total, expected = sum(usage.values()), dict.fromkeys(usage, 0.0)
    for piece, count in counts.items():
        paths = segmentations(piece, usage)
        chances = [math.prod(usage[token] / total for token in path) for path in paths]
        for path, chance in zip(paths, chances, strict=True):
            for token in path:
                expected[token] += count * chance / sum(chances)
    return {token: max(count, COUNT_FLOOR) for token, count in expected.items()}


def _loss(token, usage):
    total, own = sum(usage.values()), usage[token]
    others = [path for path in segmentations(token, usage) if len(path) > 1]
    best = max(others, key=lambda path: sum(math.log(usage[part] / total) for part in path))
    after = sum(math.log((usage[part] + own) / (total + own * (len(best) - 1))) for part in best)
    return round(own * (math.log(own / total) - after), LOSS_DECIMALS)


def byte_letters(text):
    return [bytes([byte]) for byte in text.encode()]


ALL_BYTES = [bytes([byte]) for byte in range(256)]


def phrases(text, pretokenizer):
    return regex.findall(phrase_pattern(word_pattern(split_pattern(pretokenizer))), text)


def best_pair(pairs, vocabulary):
    return min(pairs, key=lambda pair: (-pairs[pair], *map(vocabulary.index, pair)))


def pair_counts(rows):
    return Counter(pair for row in rows for pair in pairwise(row))


def train_super_bpe(texts, pretokenizer, transition, room):
    words = [byte_letters(piece) for text in texts for piece in pieces(text, pretokenizer)]
    vocabulary, merges = learn_merges(words, ALL_BYTES, transition)
    rows = [
        apply_merges(byte_letters(each), merges)
        for text in texts
        for each in phrases(text, pretokenizer)
    ]
    while len(vocabulary) < room:
        allowed = {
            p: n
            for p, n in pair_counts(rows).items()
            if len((p[0] + p[1]).split()) + (p[0] + p[1]).endswith(b" ") <= 4
        }
        if not allowed:
            break
        merges.append(pair := best_pair(allowed, vocabulary))
        vocabulary.append(pair[0] + pair[1])
        rows = [merge(row, pair, vocabulary[-1]) for row in rows]
    return vocabulary, merges


def boundless_step(document, pair, is_super):
    """A document is a list of pieces, and a piece is (is a word, its tokens)."""
    if not is_super:
        return [(is_word, merge(tokens, pair, pair[0] + pair[1])) for is_word, tokens in document]
    return merge(document, tuple((True, [token]) for token in pair), (True, [pair[0] + pair[1]]))


def boundless_document(text, pretokenizer):
    return [
        (bool(regex.fullmatch(r"\P{N}*\p{L}\P{N}*", each)), byte_letters(each))
        for each in pieces(text, pretokenizer)
    ]


def train_boundless_bpe(texts, pretokenizer, room):
    """In one pass. An ordinary merge wins a tie with one of whole words."""
    documents = [boundless_document(text, pretokenizer) for text in texts]
    vocabulary, steps = list(ALL_BYTES), []
    while len(vocabulary) < room:
        inner = pair_counts(tokens for document in documents for _, tokens in document)
        outer = Counter(
            (a[1][0], b[1][0])
            for document in documents
            for a, b in pairwise(document)
            if a[0] and b[0] and len(a[1]) == len(b[1]) == 1
        )
        if not inner and not outer:
            break
        is_super = max(outer.values(), default=0) > max(inner.values(), default=0)
        steps.append((pair := best_pair(outer if is_super else inner, vocabulary), is_super))
        vocabulary.append(pair[0] + pair[1])
        documents = [boundless_step(document, pair, is_super) for document in documents]
    return vocabulary, steps


def train_parity_bpe(training, development, room):
    """Both are lists of texts by language. A language in which no pair repeats waits."""
    own, dev = (
        {
            name: [byte_letters(each) for text in texts for each in pieces(text)]
            for name, texts in sorted(part.items())
        }
        for part in (training, development)
    )
    vocabulary = list(ALL_BYTES)
    while len(vocabulary) < room:
        pairs = {name: counts for name, rows in own.items() if (counts := pair_counts(rows))}
        if not pairs:
            break
        name = max(
            pairs, key=lambda name: (max(pairs[name].values()) > 1, sum(map(len, dev[name])))
        )
        pair = best_pair(pairs[name], vocabulary)
        vocabulary.append(pair[0] + pair[1])
        own, dev = (
            {
                name: [merge(row, pair, vocabulary[-1]) for row in rows]
                for name, rows in part.items()
            }
            for part in (own, dev)
        )
    return vocabulary

import gc
import threading
import tracemalloc
import weakref
from contextlib import contextmanager

import numpy as np
import pytest

from tokenizers_impl import InputError
from tokenprism.bench import Bench
from tokenprism.corpus.corpus import Corpus
from tokenprism.corpus.demos import demo_corpus
from tokenprism.hosting.queue import Queue
from tokenprism.hosting.results import ResultCache
from tokenprism.hosting.server import (
    DEMO_CACHE_BYTES,
    DEMO_WORK_BYTES,
    LARGE_CHARACTERS,
    PROGRAM_BYTES,
    Seat,
    Server,
    TooLargeError,
)
from tokenprism.view import View
from tokenprism.workspace import ABSENT, Workspace

MB = 1 << 20
BUDGET_WITH_100_MB = PROGRAM_BYTES + DEMO_WORK_BYTES + DEMO_CACHE_BYTES + 100 * MB


def block(megabytes):
    return np.zeros(megabytes * MB, np.uint8)


def kept(cache, keys):
    return "".join(key for key in keys if cache.look_up(key) is not ABSENT)


def test_the_cache_is_bounded_in_bytes_and_forgets_the_least_recently_used():
    cache = ResultCache(10 * MB)
    for key in "abc":
        cache.keep(key, block(3))
    cache.look_up("a")
    cache.keep("d", [block(3)])
    cache.keep("e", block(11))
    assert kept(cache, "abcde") == "acd"
    assert 9 * MB < cache.size <= 10 * MB


def test_one_large_result_goes_before_many_small_and_older_ones():
    cache = ResultCache(100 * MB)
    for key in "abc":
        cache.keep(key, block(1))
    cache.keep("L", block(20))
    cache.keep("n", block(1))
    cache.shrink_to(22 * MB)
    assert kept(cache, "abcLn") == "abcn"


def test_a_result_inside_another_counts_once_and_goes_with_it():
    cache, inner = ResultCache(10 * MB), block(6)
    cache.keep("i", inner)
    cache.keep("o", {"holds": inner})
    assert cache.size < 7 * MB
    cache.keep("n", block(6))
    assert kept(cache, "ion") == "n"


def test_the_cache_s_count_is_near_the_memory_that_it_frees():
    server, corpus = Server(1 << 32, 1 << 30), demo_corpus("speeches")
    View.of(demo_corpus("by-hand"), Bench()).study.scorecard()  # Loads the kernels.
    tracemalloc.start()
    try:
        View.of(corpus, Bench(workspace=Workspace(services=Seat(server)))).study.scores()
        gc.collect()
        counted, before = server.cache.size, tracemalloc.get_traced_memory()[0]
        server.cache.shrink_to(0)
        gc.collect()
        freed = before - tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert 0.8 * freed < counted < 2 * freed


def run(seat, key, result, needs=0):
    return Workspace(services=seat).run(key, "", lambda _: result, lambda: needs)


def test_visitors_share_the_demos_results_but_not_their_own():
    server = Server(1 << 32, 1 << 30)
    first, second = server.new_tenant(), server.new_tenant()
    run(Seat(server), "demo", "once")
    run(Seat(server, first), "upload", "first's")
    assert run(Seat(server, second), "demo", "again") == "once"
    assert run(Seat(server, second), "upload", "second's") == "second's"
    assert run(Seat(server), "upload", "nobody's") == "nobody's"


def test_a_visitor_s_results_and_room_are_given_up_when_they_leave():
    server = Server(BUDGET_WITH_100_MB, 100 * MB)
    tenant = server.new_tenant()
    tenant.holding = 40 * MB
    run(Seat(server, tenant), "upload", block(9))
    assert (server.room, server.cache.size // MB) == (60 * MB, 9)
    session = [tenant]
    session.append(session)
    del tenant, session
    server.forget_leavers()
    assert (server.room, server.cache.size) == (100 * MB, 0)


def test_a_job_makes_room_in_the_cache_or_is_refused_before_it_starts():
    server = Server(BUDGET_WITH_100_MB, 100 * MB)
    run(Seat(server), "old", block(50))
    with pytest.raises(TooLargeError, match=r"400 MB of memory.*100 MB to spare") as refusal:
        Workspace(services=Seat(server)).run("big", "", pytest.fail, lambda: 400 * MB)
    assert (refusal.value.needed_bytes, refusal.value.available_bytes) == (400 * MB, 100 * MB)
    assert server.cache.size > 50 * MB
    assert run(Seat(server), "fits", "done", needs=80 * MB) == "done"
    assert (server.cache.size // MB, server.room) == (0, 100 * MB)


def test_a_job_inside_another_is_refused_with_its_whole_need_and_all_the_room():
    seat = Seat(Server(BUDGET_WITH_100_MB, 100 * MB))
    with seat.memory(90 * MB):
        assert run(seat, "fits", "done", needs=95 * MB) == "done"
        with pytest.raises(TooLargeError, match=r"200 MB of memory.*100 MB to spare") as refusal:
            run(seat, "big", "done", needs=200 * MB)
    assert (refusal.value.needed_bytes, refusal.value.available_bytes) == (200 * MB, 100 * MB)
    assert seat.server.room == 100 * MB


def test_what_a_job_pushes_out_is_freed_though_the_same_screen_used_it():
    server = Server(BUDGET_WITH_100_MB, 100 * MB)
    run(Seat(server), "found", block(40))
    workspace = Workspace(services=Seat(server))
    found = weakref.ref(workspace.remember("found", pytest.fail))
    made = weakref.ref(workspace.remember("made", lambda: block(40)))
    assert workspace.run("job", "", lambda _: [found(), made()], lambda: 90 * MB) == [None, None]


def test_a_result_too_large_for_the_cache_is_made_once_for_a_screen():
    workspace = Workspace(services=Seat(Server(1 << 32, MB)))
    assert workspace.remember("large", lambda: block(2)) is workspace.remember("large", pytest.fail)


def test_demo_runs_and_stays_cached_while_uploads_take_all_available_memory():
    server = Server(BUDGET_WITH_100_MB, 100 * MB)
    run(Seat(server, is_demo=True), "result", block(20))
    with Seat(server).memory(100 * MB):
        assert run(Seat(server, is_demo=True), "job", "done", needs=60 * MB) == "done"
        assert server.cache.size // MB == 20
        with pytest.raises(TooLargeError):
            run(Seat(server), "upload", "done", needs=MB)


def test_track_memory_accumulates_until_the_budget_and_then_releases():
    seat = Seat(Server(BUDGET_WITH_100_MB, 100 * MB))
    with seat.track_memory() as reserve:
        for _ in range(9):
            reserve(10 * MB)
        assert seat.server.room == 9 * MB
        with pytest.raises(TooLargeError, match=r"at least 101 MB.*100 MB to spare"):
            reserve(10 * MB)
    assert seat.server.room == 100 * MB


def test_a_sample_is_about_so_much_of_each_part():
    corpus = Corpus("", [f"document {number}" for number in range(5_000)])
    whole = Bench().split(corpus)
    sample = whole.sampled(10)
    assert sample.training.characters == whole.training.characters // 10
    assert set(sample.held_out.documents[:-1]) < set(whole.held_out.documents)
    assert "random sample of 10%" in sample.describe()


@contextmanager
def occupying(turn):
    started, done = threading.Event(), threading.Event()

    def work():
        with turn:
            started.set()
            done.wait()

    (thread := threading.Thread(target=work)).start()
    started.wait()
    try:
        yield done
    finally:
        done.set()
        thread.join()


def test_the_queue_tells_of_the_wait_and_is_bounded():
    queue, told = Queue(at_once=1, waiting=1), []

    def while_waiting(ahead):
        told.append(ahead)
        with pytest.raises(InputError, match="too much work waiting"), queue.turn(pytest.fail):
            pass
        done.set()

    with occupying(queue.turn(pytest.fail)) as done, queue.turn(while_waiting):
        assert told[0] == 1


def test_large_work_does_not_hold_up_small_and_a_stopped_wait_leaves_the_queue():
    def stop(doing):
        raise KeyboardInterrupt(doing)

    server = Server(1 << 32, 1 << 30)
    with occupying(Seat(server, characters=LARGE_CHARACTERS + 1).turn(pytest.fail)):
        assert run(Seat(server), "small", "done") == "done"
        for _ in range(2):
            with (
                pytest.raises(KeyboardInterrupt, match="Waiting for the server: 1 job ahead"),
                Seat(server, characters=LARGE_CHARACTERS + 1).turn(stop),
            ):
                pass

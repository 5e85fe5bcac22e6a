from collections import Counter

from lobby.engines.fair_queue import LONGEST_BACKGROUND_RUN, FairQueue


def serve(queue, jobs):
    """Run the next `jobs` jobs, each for as many seconds as its item says, and return their owners."""
    owners = []
    for _job in range(jobs):
        entry = queue.take()
        queue.done(entry, entry.item)
        owners.append(entry.owner)
    return owners


def queue_of(*groups):
    queue = FairQueue()
    for owner, seconds, count, background in groups:
        for _job in range(count):
            queue.put(seconds, owner, background=background)
    return queue


def test_owners_share_time_and_not_turns():
    queue = queue_of(("ann", 1, 50, False), ("bob", 0.125, 100, False))
    assert Counter(serve(queue, 45)) == {"ann": 5, "bob": 40}


def test_a_newcomers_review_goes_ahead_of_a_backlog_of_moves():
    queue = queue_of(("ann", 1, 20, False))
    serve(queue, 5)
    queue.put(1, "bob", background=True)
    assert serve(queue, 1) == ["bob"]


def test_idle_time_earns_no_credit():
    queue = queue_of(("bob", 1, 1, False), ("ann", 1, 50, False))
    serve(queue, 30)
    for _job in range(10):
        queue.put(1, "bob")
    assert Counter(serve(queue, 10)) == {"ann": 5, "bob": 5}


def test_sending_jobs_one_by_one_does_not_clear_a_debt():
    queue, owners = queue_of(("ann", 4, 1, False), ("bob", 1, 50, False)), []
    for _job in range(20):
        owners += serve(queue, 1)
        if owners[-1] == "ann":
            queue.put(4, "ann")
    assert Counter(owners) == {"ann": 4, "bob": 16}


def test_an_owners_move_goes_before_their_own_review():
    queue = queue_of(("ann", 1, 3, True), ("ann", 2, 1, False))
    assert not queue.take().background


def test_a_crowd_of_reviews_holds_up_a_move_only_briefly():
    each = LONGEST_BACKGROUND_RUN / 2
    queue = queue_of(("ann", 1, 5, False), *((str(number), each, 10, True) for number in range(40)))
    assert [owner == "ann" for owner in serve(queue, 9)] == [True, False, False] * 3


def test_one_owner_does_not_take_every_worker_while_another_waits():
    queue = queue_of(("ann", 1, 4, False), ("bob", 1, 4, False))
    assert Counter(queue.take().owner for _worker in range(4)) == {"ann": 2, "bob": 2}


def test_owners_who_have_left_are_forgotten():
    queue = queue_of(("ann", 1, 2000, False))
    for number in range(1000):
        queue.put(1, str(number))
        serve(queue, 2)
    assert len(queue._owners) < 5

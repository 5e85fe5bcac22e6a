"""A tournament on real processes: two at once, and `kill -9`."""

from concurrent.futures import ThreadPoolExecutor

from tests.support.servers import Server, eventually

PLAYERS, ROUNDS = 36, 3
TERMS = {
    "name": "Club night",
    "kind": "gomoku",
    "format": "swiss",
    "rounds": ROUNDS,
    "time_control": {"per_move": 600},
    "no_show": 600,
    "pause": 0,
}


def test_a_swiss_on_two_processes_survives_both_being_killed_and_makes_no_round_twice(tmp_path, shared):
    with Server(tmp_path, **shared) as one, Server(tmp_path, **shared) as two:
        organiser = one.player()
        path = f"tournaments/{organiser.call('POST', 'tournaments', TERMS).json()['id']}"
        players = {it.player["id"]: it for it in ((one, two)[n % 2].player() for n in range(PLAYERS))}

        def act(caller, action):
            return caller.call("POST", f"{path}/actions", {"action": action}).status_code

        def state():
            return organiser.on(two).call("GET", path).json()

        def started(number):
            pairings = [it for it in state()["pairings"] if it["round"] == number]
            return pairings if pairings and all(it["games"] for it in pairings) else None

        def resign(pairing):
            return players[pairing["players"][1]].act({"id": pairing["games"][0]}, "resign").status_code

        with ThreadPoolExecutor(4) as pool:
            assert set(pool.map(lambda it: act(it, "join"), players.values())) == {200}
            assert sorted(pool.map(lambda it: act(organiser.on(it), "start"), (one, two))) == [200, 409]
            for number in range(1, ROUNDS + 1):
                if number == 2:
                    # Kill both servers as soon as the round is paired, while its games are still being
                    # started.
                    eventually(lambda: state()["round"] == 2, 90)
                    one.kill()
                    two.kill()
                    for server in [server.launch() for server in (one, two)]:
                        server.wait()
                assert set(pool.map(resign, eventually(lambda n=number: started(n), 90))) == {200}
        eventually(lambda: state()["status"] == "finished", 90)

        pairings = state()["pairings"]
        for number in range(1, ROUNDS + 1):
            seated = [player for it in pairings if it["round"] == number for player in it["players"]]
            assert sorted(seated) == sorted(players)
        assert len({frozenset(it["players"]) for it in pairings}) == len(pairings) == ROUNDS * PLAYERS // 2
        assert {(len(it["games"]), *it["points"]) for it in pairings} == {(1, 1, 0)}
        assert not any(it.call("GET", "games?mine=1").json()["games"] for it in players.values())
        assert "Traceback" not in one.log + two.log

import pytest

from lobby import services
from lobby.actions import delete_games
from lobby.actions.moderation import Moderator
from lobby.core import ratings
from lobby.models import RatingChange, Seat, Standing
from lobby.players import profiles
from tests.support.api import WON, accepted, refusal, sweep


def rating(caller, kind="gomoku"):
    return accepted(caller.get(f"players/{caller.id}"))["ratings"][kind]


def test_a_rated_game_moves_both_ratings_once(start, ann, bob):
    game = start(WON, rated=True)
    ann.do(game, "move", move="e1", turn=4)
    assert refusal(bob.act(game, "resign")) == (409, "game_over")
    changes = [player["rating"]["change"] for player in game["players"]]
    assert changes[0] == -changes[1] > 0
    assert [rating(ann), rating(bob)] == [
        {"rating": 1500 + change, "games": 1, "provisional": True} for change in changes
    ]
    assert rating(ann, "battleship")["games"] == 0


def test_a_loss_on_time_is_rated_with_nobody_there(start, ann, clock):
    start("h8 i9", rated=True, time_control={"per_move": 2})
    clock.advance(2)
    sweep()
    assert rating(ann)["rating"] < 1500


def test_a_draw_moves_the_weaker_player_up(start, ann, bob):
    start(WON, rated=True)
    before, game = rating(bob)["rating"], start("h8 i9", rated=True)
    ann.do(game, "offer_draw")
    bob.do(game, "offer_draw")
    assert before < rating(bob)["rating"] < 1500


def test_aborted_and_casual_games_are_not_rated(start, ann):
    ann.do(start("h8", rated=True), "abort")
    start(WON)
    assert rating(ann) == {"rating": 1500, "games": 0, "provisional": True}
    assert accepted(ann.get(f"players/{ann.id}"))["results"]["gomoku"] == {"won": 1, "drawn": 0, "lost": 0}


def test_a_failure_while_rating_undoes_the_move_that_ended_the_game(start, ann, monkeypatch):
    game = start(WON.removesuffix(" e1"), rated=True)
    monkeypatch.setattr("lobby.core.ratings.after", None)
    with pytest.raises(TypeError):
        ann.act(game, "move", move="e1")
    assert ann.state(game)["status"] == "active"
    assert not Standing.objects.filter(won=1).exists()


@pytest.mark.parametrize(
    "terms", [{"kind": "nim"}, {"opponent": "computer"}, {"options": {"size": 14}}], ids=str
)
def test_only_a_preset_between_two_people_is_rated(ann, terms):
    assert refusal(ann.post("games", {"kind": "gomoku", "rated": True, **terms})) == (422, "bad_option")


def test_a_rated_game_has_no_takebacks(start, ann):
    assert refusal(ann.act(start("h8", rated=True), "offer_takeback")) == (409, "not_allowed")


def test_a_rating_is_provisional_until_it_is_sure(start, ann, bob, settings):
    settings.PARLOUR_RATE_LIMITS = False
    games = 0
    while rating(ann)["provisional"] and games < 40:
        (ann, bob)[games % 2].do(start("h8 i9", rated=True), "resign")
        games += 1
    standing = Standing.objects.get(player=ann.id)
    assert 20 < games < 40
    assert standing.sigma * ratings.POINTS_A_MU <= 110
    history = profiles.rating_history(standing)
    assert (len(history), history[0][1], history[-1][1]) == (games + 1, 1500, rating(ann)["rating"])


def test_staff_can_void_a_games_effect(start, ann, bob):
    start(WON, rated=True)
    before = rating(ann), rating(bob)
    Moderator("staff", "Arranged").void_ratings(start(WON, rated=True)["id"])
    assert (rating(ann), rating(bob)) == before


def test_ratings_and_totals_outlive_the_game(start, ann):
    game = start(WON, rated=True)
    before = accepted(ann.get(f"players/{ann.id}"))
    delete_games([game["id"]])
    assert accepted(ann.get(f"players/{ann.id}")) == before
    assert RatingChange.objects.count() == 2


def test_a_game_that_was_not_watchable_stays_out_of_a_strangers_sight(start, ann, bob, eve, client):
    private, public = start(WON), start(WON, watchable=True)

    def history(viewer):
        return {game["id"] for game in accepted(viewer.get(f"players/{ann.id}/games"))["games"]}

    assert history(eve) == {public["id"]}
    assert history(ann) == history(bob) == {public["id"], private["id"]}
    page = client.get(f"/players/{ann.id}/").text
    assert public["id"] in page
    assert private["id"] not in page
    for path in ["replay/", "record.json", "record.svg"]:
        assert client.get(f"/gomoku/{private['id']}/{path}").status_code == 403
        assert client.get(f"/gomoku/{public['id']}/{path}").status_code == 200


def test_a_game_begins_with_the_running_score(start, ann, bob):
    start(WON)
    drawn = start("h8 i9")
    ann.do(drawn, "offer_draw")
    bob.do(drawn, "offer_draw")
    ann.do(start(), "abort")
    seats = Seat.objects.filter(game=start()["id"]).order_by("number")
    assert [seat.score for seat in seats] == [1.5, 0.5]


@pytest.mark.parametrize(("moves", "rated_games"), [("h8", 0), ("h8 i9 h9", 1)])
def test_a_claim_is_rated_only_against_someone_who_has_moved(start, ann, bob, clock, moves, rated_games):
    game = start(moves, rated=True)
    clock.advance(61)
    assert ann.do(game, "claim")["outcome"] == {"winner": 0, "reason": "abandoned"}
    assert rating(ann)["games"] == rating(bob)["games"] == rated_games


@pytest.mark.parametrize("moves", ["", "h8"])
@pytest.mark.parametrize("ending", ["resign", "draw", "award"])
def test_a_game_that_ends_before_both_have_moved_is_not_rated(start, ann, bob, moves, ending):
    game = start(moves, rated=True)
    if ending == "resign":
        bob.do(game, "resign")
    elif ending == "draw":
        ann.do(game, "offer_draw")
        bob.do(game, "offer_draw")
    else:
        services.end_game(game["id"], 0)
    assert ann.state(game)["status"] == "finished"
    assert rating(ann) == rating(bob) == {"rating": 1500, "games": 0, "provisional": True}

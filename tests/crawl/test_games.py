from .checks import differ
from .scenes.games import fleets
from .visitors import Browser
from .world import World


def test_the_crawl_finds_no_fault_in_games(faults_in):
    faults = faults_in("games")
    assert not faults, faults


def test_the_change_to_a_hidden_fleet_is_one_that_its_owner_would_see(db, clock):
    world = World(clock)
    game = world.play(world.start_game("battleship"), 2).game
    (secret,) = fleets(game)

    def board():
        return Browser(world.cast.first, "en").open(game.get_absolute_url())[-1]

    before = board()
    secret.change(world.cast.first)
    assert not differ(before, board())
    secret.change(world.cast.second)
    assert differ(before, board())

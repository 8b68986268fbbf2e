import multiprocessing
import pickle
from itertools import islice

import pytest
from hanoi_referee import Game, IllegalMoveError, Move, NoMoveError, ServerError, connect, solve

TOKEN = "0123456789abcdef0123"


@pytest.fixture(params=["local", "remote"])
def new_game(request):
    if request.param == "local":
        return Game
    return connect(request.getfixturevalue("server"), token=TOKEN).new_game


def test_a_solution_is_lazy_and_can_be_indexed():
    solution = pickle.loads(pickle.dumps(solve(64, rules="adjacent")))
    assert solution.length == 3**64 - 1
    assert list(islice(solution, 3)) == solution[:3] == [(1, 1, 2), (1, 2, 3), (2, 1, 2)]
    assert solution[-1] == Move(1, 2, 3)
    with pytest.raises(IndexError):
        solution[3**64]
    assert (len(solve(20, pegs=5)), solve(20, pegs=5).certainty) == (111, "presumed")


def test_a_game_is_the_same_here_and_on_a_server(new_game):
    game = new_game(disks=2)
    assert game.move("A", "B") == (1, 1, 2)
    assert (game.legal_moves, game.remaining) == ([(2, 1, 3), (1, 2, 3)], 2)
    for move, reason in [("BA", "REVERSES_LAST_MOVE"), ((1, 2), "LARGER_ON_SMALLER")]:
        with pytest.raises(IllegalMoveError) as refused:
            game.move(move)
        assert pickle.loads(pickle.dumps(refused.value)).reason == reason
    with pytest.raises(ValueError, match="not one move"):
        game.move("AC BC")

    game = pickle.loads(pickle.dumps(game))
    game.move(game.hint())
    game.move(2, 3)
    assert (game.solved, game.legal_moves, game.history) == (True, [], list(solve(**game.puzzle)))
    for nothing_left in (game.hint, lambda: game.undo(4)):
        with pytest.raises(NoMoveError):
            nothing_left()
    game.undo(2)
    assert (game.position, game.moves) == ("2/1/", 1)
    with pytest.raises(IllegalMoveError):
        game.move("BA")


def test_a_list_of_servers_is_tried_in_order(server):
    game = connect(f"127.0.0.1:0,{server}", TOKEN).new_game(2)
    assert game.move("A", "B") == (1, 1, 2)


def test_the_command_line_sees_an_agents_game(server, hanoi):
    game = connect(server, TOKEN).new_game(3, label="agent")
    # The child inherits the connection, but not its thread.
    child = multiprocessing.get_context("fork").Process(target=game.move, args=["AC"])
    child.start()
    child.join(30)
    [shown] = hanoi("--server", server, "--token", TOKEN, "show", game.id)
    assert (shown["position"], shown["label"]) == (game.position, "agent") == ("3,2//1", "agent")
    game.delete()
    with pytest.raises(ServerError, match="no session"):
        game.hint()
    with pytest.raises(ServerError, match="token"):
        connect(server, "wrong").game(game.id)


def test_forked_workers_each_get_sessions_of_their_own(server):
    client = connect(server, TOKEN)
    client.new_game()
    context = multiprocessing.get_context("fork")
    start, made = context.Barrier(8), context.SimpleQueue()

    def work():
        for _ in range(25):
            start.wait()
            made.put(client.new_game().id)

    workers = [context.Process(target=work) for _ in range(8)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert [worker.exitcode for worker in workers] == [0] * 8
    assert len({made.get() for _ in range(200)}) == 200


@pytest.mark.parametrize(
    "pegs", [("disk 1 from A", "to C"), ("A C", ""), ("A", "C # B"), ("", "AC"), (-1, 3), (1.5, 3)]
)
def test_an_argument_holds_one_peg_and_no_more(new_game, pegs):
    game = new_game(disks=2)
    with pytest.raises(ValueError):
        game.move(*pegs)
    assert game.move(" left", "3") == game.history[0] == (1, 1, 3)
    with pytest.raises(IllegalMoveError) as refused:
        game.move((1, 1, 2))
    assert refused.value.reason == "WRONG_DISK"

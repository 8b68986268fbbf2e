import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hanoi_referee import PuzzleError, grade

NAME = "hanoi_referee:Hanoi-v0"
OPTIONS = [
    {"disks": 2},
    {"disks": 3, "random_start": True, "reward": "remaining", "max_steps": 9},
    {
        "disks": 2,
        "rules": "adjacent",
        "allow_reverse": False,
        "from_peg": "B",
        "reward": "remaining",
    },
    {"disks": 2, "pegs": 4, "random_start": True},
    {"disks": 64, "max_steps": 20},
]


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("render_mode", ["ansi", "rgb_array"])
@pytest.mark.filterwarnings("error")
def test_gymnasium_accepts_it(options, render_mode):
    check_env(gymnasium.make(NAME, render_mode=render_mode, **options).unwrapped)


@pytest.mark.parametrize("options", OPTIONS[:4])
def test_the_native_vector_steps_as_single_ones_do(options):
    modes = ("vector_entry_point", "sync")
    native, singles = (gymnasium.make_vec(NAME, 8, mode, **options) for mode in modes)
    np.testing.assert_equal(native.reset(seed=5), singles.reset(seed=5))
    ended = 0
    for step, actions in enumerate(np.random.default_rng(0).integers(6, size=(400, 8))):
        if step == 200:
            native = pickle.loads(pickle.dumps(native))
        result = native.step(actions)
        np.testing.assert_equal(result, singles.step(actions))
        ended += result[2].sum()
    assert ended > 0


def test_an_episode_is_what_the_checker_reads():
    env = gymnasium.make(NAME, disks=3)
    actions, states, rewards = [1, 0, 5, 1, 2, 3, 1], [env.reset()[0].tolist()], []
    for action in actions:
        state, reward, terminated, _, _ = env.step(action)
        states.append(state.tolist())
        rewards.append(reward)
    assert terminated and rewards == [0] * 6 + [1]
    assert env.step(0)[1] == 0
    assert grade(actions, notation="gym-actions").score == 1
    assert grade(states, notation="gym-states").score == 1


def test_an_illegal_action_only_takes_a_step():
    env = gymnasium.make(NAME, disks=64, max_steps=1, reward="remaining")
    _, info = env.reset()
    assert (info["action_mask"].tolist(), info["remaining"]) == ([1, 1, 0, 0, 0, 0], 2**64 - 1)
    state, reward, terminated, truncated, _ = env.step(5)
    assert (state.any(), reward, terminated, truncated) == (False, 0, False, True)
    with pytest.raises(ValueError, match="no action 6"):
        env.step(6)
    assert gymnasium.make_vec(NAME, 2, disks=64).reset()[1]["remaining"][1] == 2**64 - 1


def test_a_reward_by_distance_needs_every_distance():
    with pytest.raises(PuzzleError, match="too large"):
        gymnasium.make(NAME, disks=20, pegs=4, reward="remaining")

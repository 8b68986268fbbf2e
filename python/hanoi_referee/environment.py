"""The Gymnasium environment ``hanoi_referee:Hanoi-v0``, single and vectorised."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._episodes import RENDER_MODES, Episodes

Observation = NDArray[np.int64]
Info = dict[str, Any]
RENDERING = {"render_modes": RENDER_MODES, "render_fps": 4}


def _native_seed(seed: int | None, is_first: bool, random: np.random.Generator) -> int | None:
    """After the first reset, each start follows from the one before unless a seed is given."""
    if seed is None:
        return int(random.integers(2**63)) if is_first else None
    return int(seed) % 2**64


class HanoiEnv(gymnasium.Env[Observation, np.int64]):
    """A state is each disk's peg from 0, smallest first. Actions number the pairs of pegs.

    Keywords: the puzzle's, `reward` (``sparse`` or ``remaining``), `random_start` and `max_steps`.
    An illegal action takes a step, and changes nothing.
    """

    metadata = {**RENDERING}

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        self._episodes = Episodes(1, render_mode=render_mode, **options)
        self._is_first_reset = True
        self.render_mode = render_mode
        self.observation_space = self._episodes.observation_space()
        self.action_space = self._episodes.action_space()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        self._episodes.native.reset(0, _native_seed(seed, self._is_first_reset, self.np_random))
        self._is_first_reset = False
        state, mask, remaining = self._episodes.native.observe_first()
        return state, {"action_mask": mask, "remaining": remaining}

    def step(self, action: int | np.int64) -> tuple[Observation, float, bool, bool, Info]:
        result, (state, mask, remaining) = self._episodes.native.step_first(action)
        reward, terminated, truncated = result
        return state, reward, terminated, truncated, {"action_mask": mask, "remaining": remaining}

    def render(self) -> Any:
        return self._episodes.render()[0] if self.render_mode else None


class HanoiVectorEnv(VectorEnv[Any, Any, Any]):
    """Many `HanoiEnv` in one native call. One that has ended starts anew at its next step."""

    metadata = {**RENDERING, "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        if max_episode_steps is not None:
            options["max_steps"] = max_episode_steps
        self._episodes = Episodes(num_envs, render_mode=render_mode, **options)
        self._is_first_reset = True
        self.num_envs, self.render_mode = num_envs, render_mode
        self.single_observation_space = self._episodes.observation_space()
        self.single_action_space = self._episodes.action_space()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, Info]:
        """Environment `i` gets `seed + i`, as in Gymnasium's own vector environments."""
        if isinstance(seed, Sequence):
            seeds = list(seed)
        else:
            super().reset(seed=seed)
            seeds = [None if seed is None else seed + at for at in range(self.num_envs)]
        chosen = (options or {}).get("reset_mask", [True] * self.num_envs)
        for at, (own, is_chosen) in enumerate(zip(seeds, chosen, strict=True)):
            if is_chosen:
                self._episodes.native.reset(
                    at, _native_seed(own, self._is_first_reset, self.np_random)
                )
        self._is_first_reset = False
        return self._observe()

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], Info]:
        whole = np.asarray(actions).astype(np.int64, casting="same_kind", copy=False)
        rewards, terminated, truncated = self._episodes.native.step(whole.reshape(-1))
        states, info = self._observe()
        return states, rewards, terminated, truncated, info

    def render(self) -> tuple[Any, ...] | None:
        return tuple(self._episodes.render()) if self.render_mode else None

    def _observe(self) -> tuple[Observation, Info]:
        states, masks, remaining = self._episodes.native.observe()
        # Gymnasium marks which environments have each key.
        everywhere = np.ones(self.num_envs, dtype=np.bool_)
        return states.reshape(self.num_envs, -1), {
            "action_mask": masks.reshape(self.num_envs, -1),
            "_action_mask": everywhere,
            "remaining": np.array(remaining, object) if isinstance(remaining, list) else remaining,
            "_remaining": everywhere,
        }

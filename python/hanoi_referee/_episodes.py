"""What the single and the vector environment share: their native episodes, spaces and pictures."""

# Before Gymnasium 1.4 the spaces are not generic, so annotations must not be evaluated.
from __future__ import annotations

import colorsys
from typing import Any, Literal

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from . import _native
from ._settings import encode

Reward = Literal["sparse", "remaining"]
RENDER_MODES = ["ansi", "rgb_array"]
FEWEST_STEPS = 200
#: The default limit on steps, as a multiple of the fewest moves.
STEP_ALLOWANCE = 20
PEG_WIDTH, PICTURE_HEIGHT, BASE_HEIGHT = 160, 208, 8


class Episodes:
    """A batch of episodes that can be pickled."""

    def __init__(
        self,
        count: int,
        *,
        render_mode: str | None,
        reward: Reward = "sparse",
        random_start: bool = False,
        max_steps: int | Literal["auto"] | None = "auto",
        allow_reverse: bool = True,
        **puzzle: Any,
    ) -> None:
        if reward not in ("sparse", "remaining"):
            raise ValueError(f"reward must be 'sparse' or 'remaining', not {reward!r}")
        if render_mode not in (None, *RENDER_MODES):
            raise ValueError(f"render_mode must be 'ansi' or 'rgb_array', not {render_mode!r}")
        if count < 1 or isinstance(max_steps, int) and max_steps < 1:
            raise ValueError("num_envs and max_steps must be at least 1")
        settings = encode({"allow_reverse": allow_reverse, **puzzle})
        self._arguments = (settings, count, random_start, reward == "sparse")
        self.native = _native.Environments(*self._arguments)
        self.disks, self.pegs, optimal = self.native.size()
        if max_steps == "auto":
            max_steps = min(max(FEWEST_STEPS, STEP_ALLOWANCE * (optimal or 0)), 2**63)
        self.max_steps: int | None = max_steps
        self.native.limit_steps(max_steps)
        self.render_mode = render_mode

    def observation_space(self) -> spaces.MultiDiscrete[np.int64]:
        return spaces.MultiDiscrete([self.pegs] * self.disks)

    def action_space(self) -> spaces.Discrete[np.int64]:
        return spaces.Discrete(self.pegs * (self.pegs - 1))

    def render(self) -> list[Any]:
        """A frame for each episode."""
        positions = [saved[0] for saved in self.native.save()]
        if self.render_mode == "ansi":
            return [_native.draw_text(position) for position in positions]
        return [self._picture(position) for position in positions]

    def _picture(self, position: str) -> NDArray[np.uint8]:
        picture = np.full((PICTURE_HEIGHT, PEG_WIDTH * self.pegs, 3), 255, dtype=np.uint8)
        floor = PICTURE_HEIGHT - BASE_HEIGHT
        height = min(24, (floor - 8) // self.disks)
        picture[floor:] = 90
        for peg, stack in enumerate(position.split("/")):
            centre = PEG_WIDTH * peg + PEG_WIDTH // 2
            picture[floor - height * self.disks - 8 : floor, centre - 2 : centre + 2] = 90
            for level, disk in enumerate(map(int, filter(None, stack.split(",")))):
                reach, bottom = 10 + 64 * disk // self.disks, floor - height * level
                colour = colorsys.hsv_to_rgb(0.8 * (disk - 1) / self.disks, 0.7, 220)
                picture[bottom - height : bottom - 1, centre - reach : centre + reach] = colour
        return picture

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "native": self.native.save()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, native=_native.Environments(*state["_arguments"]))
        self.native.limit_steps(self.max_steps)
        self.native.restore(state["native"])

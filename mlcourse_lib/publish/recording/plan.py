"""Which settings of a demo to record, when there is no room for all."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

Setting = tuple[int, ...]

FEW_POSITIONS = 5
FEWEST_POSITIONS = 3
STEPS_PER_FRAME = 4  # A step that is not recorded must still be computed.


@dataclass(frozen=True)
class Plan:
    """For each control, the positions to record, where it starts, and whether it is a slider.

    A run of `steps` steps keeps `density` pictures each time that its length doubles, since most
    happens early. Unless the controls move `together`, only one at a time leaves its start.
    """

    positions: tuple[Sequence[int], ...]
    start: Setting
    sliders: tuple[bool, ...]
    steps: int = 1
    density: int = 256
    together: bool = True

    def settings(self) -> Iterator[Setting]:
        """Yield each combination of the controls' positions that is to be recorded."""
        if self.together:
            yield from itertools.product(*self.positions)
            return
        yield self.start
        for k, positions in enumerate(self.positions):
            others = (position for position in positions if position != self.start[k])
            yield from ((*self.start[:k], other, *self.start[k + 1 :]) for other in others)

    def keeps(self, step: int) -> bool:
        """Whether this step of playback is recorded. Later steps are kept more sparsely."""
        return step % 2 ** max(0, (step // self.density).bit_length() - 1) == 0

    def frames(self) -> int:
        """Return the number of frames in the whole plan."""
        return self._count() * self._run_frames()

    def within(self, frames: int) -> "Plan":
        """Thin the plan to at most that many frames, or as far as it stays useful."""
        plan = self
        for together, fewest in [
            (self.together, FEW_POSITIONS),
            (False, FEW_POSITIONS),
            (False, FEWEST_POSITIONS),
        ]:
            counts = [len(positions) for positions in self.positions]
            plan = replace(self, together=together)
            while True:
                too_long = plan._count() * plan.steps > STEPS_PER_FRAME * frames
                if plan.frames() <= frames and not too_long:
                    return plan
                finest = max(itertools.compress(counts, self.sliders), default=0)
                may_skip = plan.frames() > frames and plan.density > 2 and plan.steps > 1
                if may_skip and (finest <= fewest or plan._run_frames() > 2 * finest):
                    plan = replace(plan, density=plan.density // 2)
                elif finest > fewest:
                    k = next(k for k, n in enumerate(counts) if n == finest and self.sliders[k])
                    counts[k] = max(fewest, int(0.9 * finest))
                    spread = map(_spread, self.positions, counts, self.start)
                    plan = replace(plan, positions=tuple(spread))
                else:
                    break
        return plan

    def _count(self) -> int:
        """Return the number of settings."""
        counts = [len(positions) for positions in self.positions]
        return math.prod(counts) if self.together else 1 + sum(counts) - len(counts)

    def _run_frames(self) -> int:
        """Return the number of frames that are recorded for one setting."""
        return 1 + sum(map(self.keeps, range(self.steps - 1)))


def _spread(positions: Sequence[int], count: int, start: int) -> Sequence[int]:
    """Choose `count` evenly spaced positions, with both ends and the start among them."""
    if count >= len(positions):
        return positions
    chosen = [positions[round(i * (len(positions) - 1) / (count - 1))] for i in range(count)]
    if start not in chosen:
        chosen[min(range(1, count - 1), key=lambda i: abs(chosen[i] - start))] = start
    return sorted(chosen)

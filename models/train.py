"""Trains one model on one core, and writes it to the work folder as `NAME.onnx` and `NAME.pt`.

A run starts from the shipped weights, and an interrupted one resumes from its checkpoint.
`python -m models.install` ships the result.
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from datasets.common import Dice

from . import setup
from .export import export
from .muon import Muon
from .recipe import Recipe, Sample

POOL = 2000
"""How many recent samples are kept to be trained on again."""
SECONDS_BETWEEN_SAVES = 180
WARM_UP_STEPS = 60
DECAY_SHARE = 0.7
"""The last part of a run, over which the learning rate falls to nothing."""
LARGEST_GRADIENT = 2.0


def batches(recipe: Recipe, dice: Dice) -> Iterator[list[Tensor]]:
    """Endless batches, part fresh and part drawn again from a pool of recent samples."""
    pool: list[Sample] = []
    while True:
        fresh = [recipe.sample(dice, False) for _ in range(recipe.batch // recipe.uses)]
        pool = (pool + fresh)[-POOL:]
        chosen = fresh + dice.choices(pool, k=recipe.batch - len(fresh))
        yield setup.stacked([recipe.varied(dice, sample) for sample in chosen])


def rate_share(steps: int, progress: float) -> float:
    """The share of the peak learning rate: a short warm-up, a plateau, then a linear decay."""
    return min(steps / WARM_UP_STEPS, 1, max(0.01, (1 - progress) / DECAY_SHARE))


def save_checkpoint(path: Path, net: nn.Module, seconds: float, step: int) -> None:
    draft = path.with_suffix(".new")
    torch.save((net.state_dict(), seconds, step), draft)
    draft.replace(path)


def train(recipe: Recipe, net: nn.Module, options: argparse.Namespace) -> None:
    """Trains until the time is spent, and exports the network at every checkpoint."""
    checkpoint = recipe.work / f"{options.name}.checkpoint"
    budget = 60 * (options.minutes or recipe.minutes)
    spent = 0.0
    first_step = 0
    if checkpoint.exists():
        weights, spent, first_step = torch.load(checkpoint)
        net.load_state_dict(weights)
    clock = time.monotonic if options.wall_clock else time.process_time
    optimiser = Muon(net, options.bfloat16)
    began = clock() - spent
    saved = spent
    recent = []
    for step, batch in enumerate(batches(recipe, Dice(f"{options.seed} {first_step}")), 1):
        net.train().zero_grad()
        with torch.autocast("cpu", torch.bfloat16, enabled=options.bfloat16):
            loss, accuracy = recipe.loss(net, batch)
        loss.backward()
        nn.utils.clip_grad_norm_(net.parameters(), LARGEST_GRADIENT, error_if_nonfinite=True)
        optimiser.step(options.rate * rate_share(step, spent / budget))
        recent.append((loss.item(), accuracy))
        spent = clock() - began
        if spent - saved > SECONDS_BETWEEN_SAVES or spent >= budget:
            save_checkpoint(checkpoint, net, spent, first_step + step)
            export(recipe, net, options.name)
            print(
                f"{spent / 60:.1f} min, step {first_step + step}:",
                f"{setup.Score(*np.mean(recent, 0))}; held out: {setup.measure(recipe, net, 6)}",
                flush=True,
            )
            saved = spent
            recent = []
        if spent >= budget:
            checkpoint.unlink()
            return


def main() -> None:
    parser = setup.parser(__doc__)
    parser.add_argument("--minutes", type=float, help="CPU time (default: a full run)")
    parser.add_argument("--wall-clock", action="store_true", help="count time by the clock")
    parser.add_argument("--rate", type=float, default=3e-3, help="the peak learning rate")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--bfloat16", action="store_true", help="faster on some processors")
    start = parser.add_mutually_exclusive_group()
    start.add_argument("--start", type=Path, help="weights to start from (default: the shipped)")
    start.add_argument("--scratch", action="store_true", help="start from random weights")
    parser.add_argument("--measure", action="store_true", help="only print the held-out score")
    options = parser.parse_args()

    torch.manual_seed(options.seed)
    recipe = setup.recipe_for(options)
    weights = options.start or setup.shipped_weights(options.name)
    net = setup.network(recipe, None if options.scratch else weights)
    recipe.prepare(net)
    if options.measure:
        print(f"held out: {setup.measure(recipe, net, 40)}")
    else:
        train(recipe, net, options)


if __name__ == "__main__":
    main()

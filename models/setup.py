"""What the commands share: their arguments, loading a network, and measuring it."""

import argparse
import importlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from datasets.common import Dice

from .recipe import Recipe, Sample

NAMES = ("junctions", "squares", "margins", "facing", "grid", "fields", "ink", "print")
MODELS = Path(__file__).parent
HELD_OUT_BATCH = 32


@dataclass(frozen=True)
class Score:
    loss: float
    accuracy: float

    def __str__(self) -> str:
        return f"loss {self.loss:.4f}, accuracy {self.accuracy:.4f}"


def _folder(text: str) -> Path:
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"{text} is not a folder")
    return Path(text)


def parser(description: str | None) -> argparse.ArgumentParser:
    """A parser for the arguments that name a model, its material and the work folder."""
    made = argparse.ArgumentParser(description=description)
    made.add_argument("name", choices=NAMES)
    made.add_argument("material", type=_folder, nargs="?", help="a folder of further material")
    made.add_argument("--work", type=Path, default=Path("work"), help="where a run writes")
    return made


def recipe_for(options: argparse.Namespace) -> Recipe:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    options.work.mkdir(parents=True, exist_ok=True)
    module = importlib.import_module(f"models.recipes.{options.name}")
    # The generators take what they find in the material, so none is a folder without files.
    return module.RECIPE(options.material or options.work / "no-material", options.work)


def shipped_weights(name: str) -> Path:
    return MODELS / "weights" / f"{name}.pt"


def network(recipe: Recipe, weights: Path | None) -> nn.Module:
    """The recipe's network, with random weights if none are given."""
    net = recipe.network()
    if weights:
        recipe.load(net, torch.load(weights))
    return net.to(memory_format=torch.channels_last).eval()


def stacked(samples: list[Sample]) -> list[Tensor]:
    return [torch.from_numpy(np.stack(parts)) for parts in zip(*samples, strict=True)]


@torch.no_grad()
def measure(recipe: Recipe, net: nn.Module, batches: int) -> Score:
    """The score on held-out samples, which are the same each time."""
    dice = Dice(-1)
    scores = []
    net.eval()
    for _ in range(batches):
        samples = [recipe.sample(dice, True) for _ in range(HELD_OUT_BATCH)]
        loss, accuracy = recipe.loss(net, stacked(samples))
        scores.append((loss.item(), accuracy))
    return Score(*np.mean(scores, 0))

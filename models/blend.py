"""Replaces the weights of a run with a mean of them and the shipped ones that it started from.

A long run learns its real samples by heart and grows too sure. The mean keeps most of its gain.
"""

from itertools import islice

import torch

from datasets.common import Dice

from . import setup
from .export import export
from .train import batches

SETTLING_BATCHES = 25
"""So many batches bring the statistics of the batch norms in line with the new weights."""


def main() -> None:
    parser = setup.parser(__doc__)
    parser.add_argument("--share", type=float, default=0.88, help="the run's share of the mean")
    options = parser.parse_args()
    trained = options.work / f"{options.name}.pt"
    if not trained.exists():
        parser.error(f"there is no {trained}: run models.train first")
    recipe = setup.recipe_for(options)
    net = setup.network(recipe, setup.shipped_weights(options.name))
    recipe.prepare(net)
    run = setup.network(recipe, trained)
    with torch.no_grad():
        for own, other in zip(net.parameters(), run.parameters(), strict=True):
            own.lerp_(other, options.share)
        net.train()
        for batch in islice(batches(recipe, Dice(0)), SETTLING_BATCHES):
            recipe.loss(net, batch)
    print(f"held out: {setup.measure(recipe, net, 40)}")
    export(recipe, net, options.name)


if __name__ == "__main__":
    main()

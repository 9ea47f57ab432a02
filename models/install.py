"""Puts the model of a run in place of the shipped one, if it is better on held-out samples."""

import shutil
import sys

from . import setup

BATCHES = 40


def main() -> None:
    parser = setup.parser(__doc__)
    options = parser.parse_args()
    trained = options.work / f"{options.name}.pt"
    if not trained.exists():
        parser.error(f"there is no {trained}: run models.train first")
    recipe = setup.recipe_for(options)
    shipped = setup.shipped_weights(options.name)
    old_net = setup.network(recipe, shipped)
    recipe.prepare(old_net)
    old = setup.measure(recipe, old_net, BATCHES)
    new = setup.measure(recipe, setup.network(recipe, trained), BATCHES)
    print(f"shipped: {old}\ntrained: {new}")
    if not (new.loss < old.loss and new.accuracy >= old.accuracy):
        sys.exit("Not installed: the trained model is no better.")
    shutil.copyfile(trained, shipped)
    shutil.copyfile(trained.with_suffix(".onnx"), setup.MODELS / f"{options.name}.onnx")
    print("Installed. Build scanmate again, and bring the model's card up to date.")


if __name__ == "__main__":
    main()

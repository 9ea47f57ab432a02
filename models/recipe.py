"""What the training loop needs to know about a model."""

from abc import ABC, abstractmethod
from pathlib import Path

from torch import Tensor, nn

from datasets.common import Array, Dice

Sample = tuple[Array, ...]


class Recipe(ABC):
    """A network, its data and its loss."""

    minutes: float
    """The CPU time of a full run."""
    batch: int
    uses = 2
    """How often a generated sample is trained on, since generating costs as much as learning."""
    shape: tuple[int, ...]
    """The shape of one input, with the batch first."""
    free_axes: tuple[int, ...] = (0,)

    def __init__(self, material: Path, work: Path) -> None:
        self.material = material
        self.work = work

    @abstractmethod
    def network(self) -> nn.Module: ...

    @abstractmethod
    def sample(self, dice: Dice, held_out: bool) -> Sample: ...

    @abstractmethod
    def loss(self, net: nn.Module, batch: list[Tensor]) -> tuple[Tensor, float]:
        """The loss and the accuracy on a batch."""

    def load(self, net: nn.Module, weights: dict[str, Tensor]) -> None:
        """Loads weights. Outputs that the head has gained since they were saved start afresh."""
        for key in ("head.weight", "head.bias"):
            grown = net.state_dict()[key].clone()
            grown[: len(weights[key])] = weights[key]
            weights[key] = grown
        net.load_state_dict(weights)

    def prepare(self, net: nn.Module) -> None:  # noqa: B027
        """Called once before a run, with the network as it stands."""

    def varied(self, dice: Dice, sample: Sample) -> Sample:
        """A cheap variation, applied each time that a sample is used for training."""
        return sample

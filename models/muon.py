"""The Muon optimiser: momentum whose update to each weight matrix is made orthogonal.

It needs far fewer steps than AdamW alone, which is what counts when training on a CPU.
"""

import torch
from torch import Tensor, nn

MOMENTUM = 0.92
WEIGHT_DECAY = 0.05
ADAM_SIZE = 0.2
"""Scales an update to the size of Adam's, so that one learning rate serves both."""


def _orthogonal(matrix: Tensor, precision: torch.dtype) -> Tensor:
    """Five Newton-Schulz steps towards the nearest matrix with all singular values 1."""
    tall = matrix.shape[0] > matrix.shape[1]
    x = (matrix.T if tall else matrix).to(precision)
    x = x / (x.norm() + 1e-7)
    for _ in range(5):
        gram = x @ x.T
        x = 3.4445 * x + (2.0315 * gram @ gram - 4.775 * gram) @ x
    return (x.T if tall else x).float()


class Muon:
    """Muon for the hidden layers, and AdamW for the first layer, the head and the biases."""

    def __init__(self, net: nn.Module, bfloat16: bool) -> None:
        self.precision = torch.bfloat16 if bfloat16 else torch.float32
        named = list(net.named_parameters())
        hidden = {n for n, p in named if p.ndim > 1 and p.shape[1] > 1 and "head" not in n}
        self.matrices = [(p, torch.zeros_like(p)) for n, p in named if n in hidden]
        self.adam = torch.optim.AdamW([p for n, p in named if n not in hidden], fused=True)

    @torch.no_grad()
    def step(self, rate: float) -> None:
        self.adam.param_groups[0]["lr"] = rate
        self.adam.step()
        for weights, momentum in self.matrices:
            assert weights.grad is not None
            momentum.lerp_(weights.grad, 1 - MOMENTUM)
            update = _orthogonal(weights.grad.lerp(momentum, MOMENTUM).flatten(1), self.precision)
            weights.mul_(1 - rate * WEIGHT_DECAY)
            weights.sub_(
                update.view(weights.shape), alpha=rate * ADAM_SIZE * max(update.shape) ** 0.5
            )

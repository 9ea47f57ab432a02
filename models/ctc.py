"""Loss and decoding for the text models, whose output is (batch, frame, class)."""

import torch
import torch.nn.functional as F
from torch import Tensor


def losses(logits: Tensor, labels: Tensor) -> Tensor:
    """The negative log-likelihood of each zero-padded label."""
    lattice = logits.float().log_softmax(2).transpose(0, 1)
    frames = torch.full((len(labels),), len(lattice))
    return F.ctc_loss(lattice, labels, frames, (labels > 0).sum(1), 0, "none", zero_infinity=True)


def accuracy(logits: Tensor, labels: Tensor) -> float:
    """The share of samples whose most likely path spells the label."""
    paths = (torch.unique_consecutive(path) for path in logits.argmax(2))
    right = (
        torch.equal(p[p > 0], label[label > 0]) for p, label in zip(paths, labels, strict=True)
    )
    return sum(right) / len(labels)

"""The Muon optimiser (Jordan et al., 2024), which moves a matrix along its orthogonalised momentum.

PyTorch's own always computes in bfloat16, which is slow on a processor without instructions for it.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from morphgrid.neural import compute

_MOMENTUM = 0.9
_DECAY = 0.05
_STEPS = 4
_POLYNOMIAL = 3.4445, -4.7750, 2.0315


class Muon(nn.Module):
    """The optimiser. It is a module, so that checkpoints save its momenta with the network's weights."""

    def __init__(self, matrices: Sequence[Tensor]) -> None:
        super().__init__()
        self._matrices = list(matrices)
        for number, matrix in enumerate(matrices):
            self.register_buffer(f"momentum{number}", torch.zeros_like(matrix))

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """Update each matrix from its `grad`."""
        for matrix, momentum in zip(self._matrices, self.buffers(), strict=True):
            assert matrix.grad is not None
            momentum.lerp_(matrix.grad, 1 - _MOMENTUM)
            direction = orthogonalized(matrix.grad.lerp(momentum, _MOMENTUM))
            rows, columns = matrix.shape
            matrix.mul_(1 - rate * _DECAY).add_(
                direction.float(), alpha=-rate * max(1, rows / columns) ** 0.5
            )


def orthogonalized(matrix: Tensor) -> Tensor:
    """Return the matrix with its singular values brought near 1, by Newton-Schulz iterations."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalized(matrix.T).T
    a, b, c = _POLYNOMIAL
    x: Tensor = (matrix / (matrix.norm() + 1e-12)).to(compute.precision())
    for _ in range(_STEPS):
        square = x @ x.T
        x = torch.addmm(x, torch.addmm(square, square, square, beta=b, alpha=c), x, beta=a)
    return x

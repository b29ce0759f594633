"""A small convolutional network, run as one matrix product a layer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Layer:
    """Cells with square receptive fields. A field as large as its input is a dense layer."""

    kernel: int
    stride: int
    channels: int


def weight_shapes(layers: Sequence[Layer]) -> list[tuple[int, int]]:
    """Each layer's matrix: a row for each (y, x, channel) of its field, then one of biases."""
    depths = [1] + [layer.channels for layer in layers]
    return [
        (layer.kernel**2 * depth + 1, layer.channels)
        for layer, depth in zip(layers, depths, strict=False)
    ]


class Network:
    """Unpadded convolutions with a rectifier after each but the last."""

    def __init__(self, layers: Sequence[Layer], weights: Sequence[np.ndarray]) -> None:
        self.layers = layers
        self.weights = [np.ascontiguousarray(matrix, np.float32) for matrix in weights]

    def __call__(self, views: np.ndarray) -> np.ndarray:
        """(N, rows, columns, outputs) responses to (N, height, width) float32 views."""
        cells = np.ascontiguousarray(views)[..., None]
        for layer, matrix in zip(self.layers, self.weights, strict=True):
            fields = _receptive_fields(cells, layer)
            cells = fields.reshape(-1, len(matrix) - 1) @ matrix[:-1]
            cells += matrix[-1]
            if matrix is not self.weights[-1]:
                np.maximum(cells, 0, out=cells)
            cells = cells.reshape(*fields.shape[:3], layer.channels)
        return cells


def _receptive_fields(cells: np.ndarray, layer: Layer) -> np.ndarray:
    count, height, width, depth = cells.shape
    kernel, stride = layer.kernel, layer.stride
    rows, columns = (height - kernel) // stride + 1, (width - kernel) // stride + 1
    column, row = 4 * depth, 4 * depth * width
    return np.ndarray(
        (count, rows, columns, kernel, kernel * depth),
        np.float32,
        cells,
        strides=(row * height, row * stride, column * stride, row, 4),
    )

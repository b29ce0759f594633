"""A small convolutional network, run as one matrix product a layer."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, TypeVar

import cv2
import numpy as np

_BATCH_PIXELS = 20_000  # at a time, so that the fields stay in the processor's cache
_MANY_CELLS = 500
_LARGEST_WEIGHT = 100  # training gives under 10, and far larger ones would overflow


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
        self._steps = [
            # A row of a receptive field is copied as one item, which is several times faster.
            (
                layer,
                np.dtype((np.void, 4 * (len(matrix) - 1) // layer.kernel)),
                matrix[:-1],
                matrix[-1],
            )
            for layer, matrix in zip(layers, self.weights, strict=True)
        ]

    def __call__(self, views: np.ndarray) -> np.ndarray:
        """(N, rows, columns, outputs) responses to (N, height, width) views."""
        batch = max(_BATCH_PIXELS // (views.shape[1] * views.shape[2]), 1)
        if len(views) <= batch:
            return self._respond(views)
        starts = range(0, len(views), batch)
        return np.concatenate([self._respond(views[start : start + batch]) for start in starts])

    def _respond(self, views: np.ndarray) -> np.ndarray:
        count, height, width = views.shape
        cells, cell_bytes = np.ascontiguousarray(views, np.float32), 4
        for layer, field_row, weights, biases in self._steps:
            kernel, stride, line = layer.kernel, layer.stride, cell_bytes * width
            strides = line * height, line * stride, cell_bytes * stride, line
            height, width = (height - kernel) // stride + 1, (width - kernel) // stride + 1
            if kernel > 1 and height * width > 1:
                shape = count, height, width, kernel
                cells = np.ndarray(shape, field_row, cells, 0, strides).copy().view(np.float32)
            cells = np.dot(cells.reshape(-1, len(weights)), weights)
            if len(cells) > _MANY_CELLS:  # NumPy is slow along a short last axis
                rows = cells.reshape(count * height, -1)
                rows += biases[None].repeat(width, axis=0).ravel()
            else:
                cells += biases
            if count and layer is not self.layers[-1]:
                cv2.threshold(cells, 0, 0, cv2.THRESH_TOZERO, cells)
            cell_bytes = 4 * layer.channels
        return cells.reshape(count, height, width, self.layers[-1].channels)


_Set = TypeVar('_Set', bound='NetworkSet')


class NetworkSet:
    """A model that consists of named networks."""

    layers: ClassVar[Mapping[str, Sequence[Layer]]]
    optional: ClassVar[tuple[str, ...]] = ()  # networks that older files lack

    def __init__(self, networks: Mapping[str, Network]) -> None:
        self.networks = networks
        # Once glibc has freed a block this large, it keeps smaller ones for reuse (see mallopt(3)).
        # Otherwise half of a network's time goes on page faults in its temporary arrays.
        np.empty(8 * 2**20, np.uint8)

    @classmethod
    def from_arrays(cls: type[_Set], arrays: Mapping[str, np.ndarray]) -> _Set:
        """The inverse of `arrays`. Raises KeyError or ValueError if they do not fit."""
        networks = {}
        for name, layers in cls.layers.items():
            if name in cls.optional and f'{name}_0' not in arrays:
                continue
            weights = [arrays[f'{name}_{index}'] for index in range(len(layers))]
            if [matrix.shape for matrix in weights] != weight_shapes(layers):
                raise ValueError(f'the {name} network has the wrong shape')
            if any(np.abs(matrix).max() > _LARGEST_WEIGHT for matrix in weights):
                raise ValueError(f'the {name} network has weights beyond ±{_LARGEST_WEIGHT}')
            networks[name] = Network(layers, weights)
        return cls(networks)

    def arrays(self) -> dict[str, np.ndarray]:
        """What a model file holds."""
        return {
            f'{name}_{index}': matrix.astype(np.float16)
            for name, network in self.networks.items()
            for index, matrix in enumerate(network.weights)
        }


def eye_shifts(answers: np.ndarray) -> np.ndarray:
    """The complex (N, 2) shifts in (N, 5) answers: a score, then x and y for each eye."""
    return answers[:, 1:].astype(float).clip(-4, 4).view(complex)

"""A small neural network that turns the features of a pair into the chance that it is one event."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from clustering.engine.arrays import Floats

WEIGHTS_FILE = "weights.json"

# A `Scorer`, or any function that stands in for one before it is fitted.
Score = Callable[[dict[str, Floats]], Floats]


@dataclass(frozen=True)
class Scorer:
    features: list[str]
    hidden_weights: Floats
    hidden_bias: Floats
    output_weights: Floats
    output_bias: float

    def __call__(self, features: dict[str, Floats]) -> Floats:
        inputs = np.array([features[name] for name in self.features], dtype=np.float32).T
        hidden = np.maximum(inputs @ self.hidden_weights + self.hidden_bias, 0)
        chances: Floats = 0.5 + 0.5 * np.tanh((hidden @ self.output_weights + self.output_bias) / 2)
        return chances

    def to_json(self) -> str:
        fields = {name: np.round(value, 4).tolist() for name, value in vars(self).items() if name != "features"}
        lines = [
            f"{json.dumps(name)}: {json.dumps(value)}" for name, value in {"features": self.features, **fields}.items()
        ]
        return "{\n" + ",\n".join(lines) + "\n}\n"

    @classmethod
    def from_json(cls, text: str) -> Scorer:
        saved = json.loads(text)
        layers = (np.array(saved[name], np.float32) for name in ("hidden_weights", "hidden_bias", "output_weights"))
        hidden_weights, hidden_bias, output_weights = layers
        return cls(saved["features"], hidden_weights, hidden_bias, output_weights, saved["output_bias"])


@cache
def shipped_scorer(package: str = "clustering.engine.detection") -> Scorer:
    """The scorer whose weights are shipped in this package of the engine."""
    return Scorer.from_json(files(package).joinpath(WEIGHTS_FILE).read_text(encoding="utf-8"))

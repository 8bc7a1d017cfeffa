"""What a vocabulary size costs a model, and which size to take."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from tokenprism.metrics.evaluation import MAX_CHARS_LOST

MAX_OOV = 0.01
MAX_GAIN_FROM_MORE_TEXT = 0.01
NEAR_THE_LOWEST = 0.01
COMPUTE_PARTS = ("compute_layers", "compute_attention", "compute_output")


@dataclass(frozen=True)
class Transformer:
    width: int = 768
    layers: int = 12
    words: int = 1_000
    """In one sequence."""


def model_costs(sweep: pd.DataFrame, model: Transformer) -> pd.DataFrame:
    """Compute is in billions of multiply-adds, for one forward pass over the sequence."""
    size = sweep["vocab_size"].to_numpy(float)
    length = sweep["fertility"].to_numpy() * model.words
    parts = {
        "compute_layers": length * 12 * model.layers * model.width**2 / 1e9,
        "compute_attention": 2 * length**2 * model.layers * model.width / 1e9,
        "compute_output": length * size * model.width / 1e9,
    }
    costs = {"embedding_parameters": size * model.width / 1e6, "sequence_tokens": length, **parts}
    return sweep.join(pd.DataFrame(costs | {"compute": sum(parts.values())}, sweep.index))


def gains(curve: pd.DataFrame) -> "pd.Series[float]":
    """By size asked for: the share of held-out tokens that the second half of the text saved."""
    tokens, fractions = curve.set_index("size_asked")["tokens"], curve["fraction"].to_numpy()
    saved: pd.Series[float] = 1 - tokens[fractions == 1] / tokens[fractions == 0.5]
    return saved


class Advice(NamedTuple):
    size: int | None
    """None if no size can spell the text."""
    feasible: tuple[int, int] | None
    wanted: int | None
    """What the rule would give if the corpus were no limit."""
    limiting_size: int | None = None
    """The smallest size that more text would still improve, if it rules out `wanted`."""
    gain: float = 0.0
    """The fraction of tokens that the second half of the text saved at `limiting_size`."""

    @property
    def lacks_text(self) -> bool:
        return self.limiting_size is not None


def advise(costs: pd.DataFrame, gain: "pd.Series[float]") -> Advice:
    """The smallest feasible size whose compute is near the lowest. `costs` are one tokenizer's.

    A size is feasible if it spells the text, and if twice the text no longer helps it much.
    """
    points = costs.assign(gain=costs["size_asked"].map(gain)).drop_duplicates("vocab_size")
    spelling = points[(points["oov_rate"] <= MAX_OOV) & (points["chars_lost"] <= MAX_CHARS_LOST)]
    if spelling.empty:
        return Advice(None, None, None)
    is_feasible = np.logical_and.accumulate(spelling["gain"].to_numpy() <= MAX_GAIN_FROM_MORE_TEXT)
    feasible, excluded, optimum = spelling[is_feasible], spelling[~is_feasible], _cheapest(spelling)
    if feasible.empty:
        advice = Advice(int(spelling["vocab_size"].min()), None, optimum)
    else:
        bounds = int(feasible["vocab_size"].min()), int(feasible["vocab_size"].max())
        advice = Advice(_cheapest(feasible), bounds, optimum)
    if optimum not in set(excluded["vocab_size"]):
        return advice
    limit = excluded.iloc[0]
    return advice._replace(limiting_size=int(limit["vocab_size"]), gain=float(limit["gain"]))


def _cheapest(points: pd.DataFrame) -> int:
    is_near = points["compute"] <= (1 + NEAR_THE_LOWEST) * points["compute"].min()
    return int(points["vocab_size"][is_near].min())

"""Charts as Vega-Lite specifications and their data, built once for the same figures."""

import hashlib
import pickle
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import altair as alt
import pandas as pd
import pyarrow as pa

from tokenprism.charts.style import AnyChart
from tokenprism.workspace import Workspace


class Spec(NamedTuple):
    vega_lite: dict[str, Any]
    datasets: dict[str, pa.Table]
    """By the names that the specification has for them."""


def digest_of(figures: object) -> str:
    # Pickling is only a quick way to a digest here. Nothing is ever loaded from it.
    return hashlib.sha256(pickle.dumps(figures)).hexdigest()


def spec_of(
    workspace: Workspace, draw: Callable[..., AnyChart], args: tuple[Any, ...], kwargs: Any
) -> Spec:
    digest = digest_of((draw.__name__, args, kwargs))
    return workspace.remember((draw, digest), lambda: _built(draw(*args, **kwargs), digest))


def _built(chart: AnyChart, digest: str) -> Spec:
    datasets: dict[str, pa.Table] = {}
    for part in _parts(chart):
        if isinstance(part.data, pd.DataFrame):
            name = f"data-{digest[:16]}-{len(datasets)}"
            datasets[name] = pa.Table.from_pandas(part.data, preserve_index=False)
            part.data = alt.NamedData(name)
    vega_lite = chart.to_dict(validate=False)
    del vega_lite["config"]  # Altair's default sizes, which would override the container's.
    return Spec(vega_lite, datasets)


def _parts(chart: Any) -> Iterator[Any]:
    yield chart
    for layer in chart.layer if isinstance(chart, alt.LayerChart) else ():
        yield from _parts(layer)

"""Converts pandas objects to tuples of arrays and lists, and back."""

import re
from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

EXTENSION = re.compile(r"str|string|boolean|U?Int\d+|Float\d+")
MISSING = {"NA": pd.NA, "NaT": pd.NaT}


def take_apart(value: Any) -> tuple[Any, ...] | None:
    """Returns a pandas object as a tagged tuple, or None if its type is not supported."""
    if isinstance(value, pd.DataFrame):
        places: dict[Any, list[int]] = defaultdict(list)
        for place, dtype in enumerate(value.dtypes):
            places[str(dtype) if isinstance(dtype, np.dtype) else place].append(place)
        blocks = [
            (np.array(own), value.iloc[:, own].to_numpy())
            if isinstance(kind, str)
            else (np.array(own), _column(value.iloc[:, kind]))
            for kind, own in places.items()
        ]
        return "frame", value.index, value.columns, blocks
    if isinstance(value, pd.Series):
        return "series", value.index, value.name, _column(value)
    if isinstance(value, pd.RangeIndex):
        return "range", range(value.start, value.stop, value.step), value.name
    if isinstance(value, pd.MultiIndex):
        return "levels", [value.get_level_values(level) for level in range(value.nlevels)]
    if isinstance(value, pd.Index):
        return "index", value.name, _column(value)
    if isinstance(value, pd.Timestamp):
        return "moment", value.isoformat()
    return next((("missing", name) for name in MISSING if value is MISSING[name]), None)


def put_together(parts: tuple[Any, ...]) -> Any:
    """Rebuilds a pandas object from the tuple that `take_apart` made."""
    match parts:
        case "frame", index, columns, blocks:
            frames = [
                pd.DataFrame(values, columns=places, dtype=values.dtype)
                for places, values in ((places, _values(block)) for places, block in blocks)
            ]
            frame = pd.concat([pd.DataFrame(index=range(len(index))), *frames], axis=1)
            return frame.sort_index(axis=1).set_axis(index).set_axis(columns, axis=1)
        case "series", index, name, column:
            values = _values(column)
            return pd.Series(values, index, values.dtype, name)
        case "index", name, column:
            values = _values(column)
            return pd.Index(values, values.dtype, name=name, tupleize_cols=False)
        case "range", steps, name:
            return pd.RangeIndex.from_range(steps, name)
        case "levels", levels:
            return pd.MultiIndex.from_arrays(levels)
        case "moment", written:
            return pd.Timestamp(written)
    return MISSING[parts[1]]


def _column(column: Any) -> Any:
    """Returns a column's values as an array or, for pandas' own types, as a tagged tuple."""
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return "categories", column.array.codes, dtype.categories, dtype.ordered
    if isinstance(dtype, pd.DatetimeTZDtype):
        return "zoned", column.array.tz_convert(None).to_numpy(), str(dtype.tz)
    if isinstance(dtype, np.dtype) or not EXTENSION.fullmatch(dtype.name):
        return column.to_numpy()
    codes, distinct = column.array.factorize()
    return "coded", codes, distinct.tolist(), dtype.name


def _values(column: Any) -> Any:
    """Rebuilds a column's values from what `_column` returned."""
    if isinstance(column, np.ndarray):
        return column
    match column:
        case "categories", codes, categories, ordered:
            return pd.Categorical.from_codes(codes, categories, ordered)
        case "zoned", moments, str(zone) if not zone.startswith("dateutil"):
            return pd.DatetimeIndex(moments).tz_localize("UTC").tz_convert(zone).array
        case "coded", codes, distinct, name if EXTENSION.fullmatch(name):
            return pd.array(distinct, name).take(codes, allow_fill=True)
    raise ValueError("not a column")

"""What crosses between a check and an answer arrives as it was sent."""

import datetime
import io
import json
from collections import Counter, deque, namedtuple
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from mlcourse_lib.grading.run.wire.connection import Connection, ConnectionLost
from mlcourse_lib.grading.run.wire.peer import Opaque, Peer

QUICK = settings(max_examples=150, deadline=None, derandomize=True, database=None)
DTYPES = arrays.scalar_dtypes() | arrays.unicode_string_dtypes()
LEAVES = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text()
    | st.binary()
    | st.complex_numbers()
    | st.dates()
    | st.datetimes().map(lambda moment: moment.replace(fold=0))
    | arrays.arrays(DTYPES, arrays.array_shapes(min_dims=0, min_side=0, max_side=3))
    | DTYPES.flatmap(arrays.from_dtype)
)
VALUES = st.recursive(
    LEAVES,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.dictionaries(st.text() | st.integers() | st.tuples(st.integers()), inner, max_size=3)
    ),
    max_leaves=6,
)


def crossed(value):
    stream = io.BytesIO()
    Peer(Connection(stream, stream)).send({}, value)
    stream.seek(0)
    return Peer(None).read(*Connection(stream, stream).receive())[1]


@QUICK
@given(VALUES)
def test_data_keeps_its_type_and_value(value):
    assert repr(crossed(value)) == repr(value)


def test_an_array_keeps_its_layout_and_can_be_written_to():
    array = crossed(np.arange(6.0).reshape(2, 3).T)
    assert array.flags.f_contiguous and array.flags.writeable
    assert array.tolist() == [[0, 3], [1, 4], [2, 5]]


@pytest.mark.parametrize(
    ("value", "plain"),
    [
        (Counter("aab"), {"a": 2, "b": 1}),
        (namedtuple("Pair", "a b")(1, 2), (1, 2)),
        (deque([1]), [1]),
        (Fraction(1, 4), 0.25),
        (frozenset([1]), {1}),
        (np.ma.array([1, 2]), np.array([1, 2])),
        (np.array([[1], None], object), np.array([[1], None], object)),
        (pd.Categorical([1, 2]), np.array([1, 2])),
    ],
)
def test_a_relative_of_a_plain_type_arrives_as_that_type(value, plain):
    assert repr(crossed(value)) == repr(plain)


def test_other_objects_and_endless_lists_arrive_as_a_description():
    assert isinstance(crossed(object()), Opaque)
    endless = []
    endless.append(endless)
    assert "..." in repr(crossed(endless))


def table():
    days = pd.to_datetime(["2027-01-04 10:00", None, "2027-07-01 00:00"])
    return pd.DataFrame(
        {
            "number": [1.5, np.nan, 3],
            "text": ["a", None, "é"],
            "count": [1, 2, 3],
            "flag": [True, False, True],
            "day": days,
            "zoned": days.tz_localize("Europe/Paris"),
            "span": days - days[0],
            "size": pd.Categorical(["s", None, "l"], ["s", "l"], ordered=True),
            "maybe": pd.array([1, None, 3], "Int64"),
            "mixed": [datetime.date(2027, 1, 4), pd.NA, pd.Timestamp("2027-01-04")],
            "objects": pd.Series(["a", None, "b"], dtype=object),
            "again": [0.0, 1, 2],
        }
    )


@pytest.mark.parametrize(
    "change",
    [
        lambda t: t,
        lambda t: t.iloc[[2, 0, 0]],
        lambda t: t.iloc[:0],
        lambda t: t[[]],
        lambda t: t[["count", "text", "count"]],
        lambda t: t.set_index("day"),
        lambda t: t.set_index(["text", "count"]),
        lambda t: pd.DataFrame(np.arange(700_000.0).reshape(100, 7000)),
    ],
)
def test_a_table_is_the_same_on_the_other_side(change):
    sent = change(table())
    got = crossed(sent)
    assert got.equals(sent) and got.index.names == sent.index.names
    assert list(got.dtypes) == list(sent.dtypes)


@pytest.mark.parametrize("column", table())
def test_a_series_is_the_same_on_the_other_side(column):
    sent = table().set_axis([7, 8, 9])[column]
    pd.testing.assert_series_equal(crossed(sent), sent)


TAGS = [
    "array",
    "objects",
    "dict",
    "list",
    "pandas",
    "yours",
    "generator",
    "range",
    "<f8",
    "|O",
    "C",
]
TREES = st.recursive(
    st.sampled_from(TAGS) | st.integers(-2, 9) | st.none(), lambda t: st.lists(t, max_size=5)
)


@QUICK
@given(TREES, st.binary(max_size=16))
def test_nonsense_only_ever_breaks_the_line(tree, raw):
    with suppress(ConnectionLost):
        value = Peer(None).read({"value": json.loads(json.dumps(tree))}, raw)[1]
        assert type(value).__module__.startswith(("builtins", "numpy", "pandas"))

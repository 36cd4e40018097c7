import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import statsmodels.datasets
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import datasets as sklearn_data

from mlcourse_lib import datasets
from mlcourse_lib.datasets.dataset import FILES

PAGE = (Path(__file__).parents[2] / "docs" / "data.md").read_text(encoding="utf-8")
DOCUMENTED = re.findall(r"^\| `(load_\w+)` \| ([\d,]+) \| (\d+) \|", PAGE, re.MULTILINE)


@pytest.mark.parametrize(("loader", "n", "d"), DOCUMENTED)
def test_a_table_is_clean_fresh_and_as_documented(loader, n, d):
    data = getattr(datasets, loader)()
    assert data.X.shape == (int(n.replace(",", "")), int(d))
    assert data.X.dtype == float and np.isfinite(data.X).all()
    assert len(set(data.feature_names)) == int(d)
    assert data.y is None or data.y.shape == (len(data.X),)
    if data.class_names:
        assert_array_equal(np.unique(data.y), range(len(data.class_names)))
    assert f"{n} by {d}" in repr(data) and data.credit in repr(data)
    data.X[:] = np.nan
    assert np.isfinite(getattr(datasets, loader)().X).all()


def test_every_file_has_a_loader_and_a_credit_in_the_manual():
    names = {path.stem for path in FILES.iterdir() if "licence" not in path.name}
    assert names == set(datasets.CREDITS)
    assert len(DOCUMENTED) == len(
        names - {"novel", "departures", "photo", "voices", "word_vectors"}
    )
    for name, credit in datasets.CREDITS.items():
        assert f"load_{name}" in datasets.__all__
        assert f"| {name} | {' | '.join(credit)} |" in PAGE, "Run tools/write_credits.py."


def test_the_files_stay_small():
    assert sum(path.stat().st_size for path in FILES.iterdir()) < 9e6


def test_tables_agree_with_scikit_learn():
    X, benign = sklearn_data.load_breast_cancer(return_X_y=True)
    expected = {
        datasets.load_tumours: (X, 1 - benign),
        datasets.load_diabetes: sklearn_data.load_diabetes(return_X_y=True, scaled=False),
        datasets.load_digits: (
            sklearn_data.load_digits().data / 16,
            sklearn_data.load_digits().target,
        ),
    }
    for load, (X, y) in expected.items():
        assert_allclose(load().X, X)
        assert_array_equal(load().y, y)


@pytest.mark.parametrize("name", ["engel", "nile"])
def test_tables_agree_with_statsmodels(name):
    expected = getattr(statsmodels.datasets, name).load().data
    assert_allclose(getattr(datasets, f"load_{name}")().frame(), expected)


def test_tables_agree_with_published_summaries():
    houses = datasets.load_ames()
    assert (np.median(houses.y), houses.column("area").max()) == (160, 5642)
    assert datasets.load_spam().y.sum() == 1813
    assert_allclose(datasets.load_faithful().X.mean(axis=0), [3.488, 70.897], atol=1e-3)
    assert datasets.load_motorcycle().y.min() == -134
    assert datasets.load_groceries().column("whole milk").sum() == 2513
    counts = datasets.load_penguins().frame()["species"].value_counts().to_dict()
    assert counts == {"Adelie": 151, "Chinstrap": 68, "Gentoo": 123}


def test_mnist_is_shuffled_with_its_labels():
    digits = datasets.load_mnist()
    assert (digits.X.min(), digits.X.max()) == (0, 1)
    assert np.bincount(digits.y[-1000:]).min() > 75
    ink = [digits.X[digits.y == digit].mean() for digit in range(10)]
    assert (np.argmin(ink), np.argmax(ink)) == (1, 0)


def test_columns_are_copies_in_the_order_asked():
    houses = datasets.load_ames()
    assert_array_equal(houses.columns("bedrooms", "price", "area")[0], [3, 215, 1656])
    assert houses.columns("area").shape == (2930, 1)
    houses.column("area")[:] = houses.column("price")[:] = 0
    assert houses.X[0, 0] == 1656 and houses.y[0] == 215


@pytest.mark.parametrize("wrong", ["size", ["area", "bedrooms"]])
def test_an_unknown_column_lists_the_known_ones(wrong):
    with pytest.raises(ValueError, match="no column.*area, bedrooms"):
        datasets.load_ames().columns(wrong)


def test_loading_a_table_needs_numpy_alone():
    code = (
        "import sys; from mlcourse_lib.datasets import load_ames; load_ames();"
        "assert not {'pandas', 'scipy', 'PIL'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)

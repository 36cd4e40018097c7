"""The bundled tables. Every call reads its file afresh, so you may change what you get."""

import numpy as np

from .credits import CREDITS
from .dataset import FILES, Dataset

_DIGIT_NAMES = "zero one two three four five six seven eight nine"


def _read(file_name: str) -> tuple[list[str], np.ndarray]:
    """Column names and values. The larger tables are .npz files, which load faster than text."""
    path = FILES / file_name
    if path.suffix == ".npz":
        with np.load(path) as arrays:
            return arrays["names"].tolist(), arrays["values"]
    header, *rows = path.read_text(encoding="utf-8").splitlines()
    return header.split(","), np.loadtxt(rows, delimiter=",")


def _credit(file_name: str) -> str:
    return str(CREDITS[file_name.partition(".")[0]])


def _unsupervised(file_name: str, title: str) -> Dataset[None]:
    names, values = _read(file_name)
    return Dataset(title, values.astype(float), None, names, None, None, _credit(file_name))


def _supervised(file_name: str, title: str, classes: str = "") -> Dataset[np.ndarray]:
    """A table whose last column is the target."""
    names, values = _read(file_name)
    return Dataset(
        title=title,
        X=values[:, :-1].astype(float),
        y=values[:, -1].astype(int if classes else float),
        feature_names=names[:-1],
        target_name=names[-1],
        class_names=classes.split() or None,
        credit=_credit(file_name),
    )


def load_ames() -> Dataset[np.ndarray]:
    """2,930 houses sold in Ames, Iowa, from 2006 to 2010. y is the price in thousands of dollars.

    area            living area above ground, in square feet
    bedrooms        bedrooms above ground
    bathrooms       bathrooms above ground; one with no bath or shower counts a half
    rooms           rooms above ground, bathrooms aside
    quality         materials and finish, from 1 (very poor) to 10 (very excellent)
    condition       state of repair, on the same scale
    year_built      year of construction
    lot_area        the plot, in square feet
    basement_area   in square feet; 0 if there is none (one missing value is set to 0)
    garage_cars     cars that the garage holds (one missing value is set to the median, 2)
    fireplaces      number of fireplaces
    month_sold      1 for January to 12 for December
    """
    return _supervised("ames.csv", "House sales in Ames, Iowa (price in thousands of dollars)")


def load_tumours() -> Dataset[np.ndarray]:
    """569 breast tumours. y is 1 for the 212 malignant ones and 0 for the benign.

    Ten properties were measured on each cell nucleus in an image of a sample: radius, texture,
    perimeter, area, smoothness, compactness, concavity, concave_points, symmetry and
    fractal_dimension. Each gives three columns, such as mean_radius, radius_error (its standard
    error) and worst_radius (the mean of the three largest values).
    """
    return _supervised("tumours.csv", "Breast tumours", "benign malignant")


def load_diabetes() -> Dataset[np.ndarray]:
    """442 patients, in raw units. y scores how far their diabetes had progressed a year later.

    age (years), sex (1 or 2), bmi (body mass index), blood_pressure, and six blood measurements:
    cholesterol, ldl, hdl, cholesterol_ratio (total over HDL), log_triglycerides and glucose.
    """
    return _supervised("diabetes.csv", "Progression of diabetes after a year")


def load_spam() -> Dataset[np.ndarray]:
    """4,601 emails. y is 1 for the 1,813 spam messages, which come first: shuffle before a split.

    48 columns such as word_free give the percentage of words that match, and 6 such as
    char_dollar the percentage of characters. capitals_mean, capitals_longest and capitals_total
    measure the unbroken runs of capital letters.
    """
    return _supervised("spam.npz", "Spambase emails", "genuine spam")


def load_engel() -> Dataset[np.ndarray]:
    """235 Belgian households of 1857: yearly income, and y spent on food, both in francs."""
    return _supervised("engel.csv", "Engel's households (Belgian francs a year)")


def load_motorcycle() -> Dataset[np.ndarray]:
    """133 readings from a simulated crash: time in ms, and y the acceleration of the head in g."""
    return _supervised("motorcycle.csv", "A simulated motorcycle crash (milliseconds and g)")


def load_digits() -> Dataset[np.ndarray]:
    """1,797 handwritten digits of 8 by 8 pixels, row by row, from 0 (paper) to 1 (ink)."""
    digits = _supervised("digits.npz", "Handwritten digits, 8 by 8", _DIGIT_NAMES)
    digits.X /= 16
    return digits


def load_mnist() -> Dataset[np.ndarray]:
    """5,000 MNIST digits of 28 by 28 pixels, row by row, from 0 (paper) to 1 (ink).

    There are 500 of each digit, in a fixed random order, so any slice is a fair sample.
    """
    digits = _supervised("mnist.npz", "MNIST handwritten digits, 28 by 28", _DIGIT_NAMES)
    digits.X /= 255
    return digits


def load_penguins() -> Dataset[np.ndarray]:
    """342 penguins, ordered by species. y is 0 for Adelie, 1 for Chinstrap and 2 for Gentoo.

    bill_length, bill_depth and flipper_length are in millimetres, and body_mass is in grams.
    Two birds that were not measured are left out.
    """
    return _supervised("penguins.csv", "Palmer penguins (mm and g)", "Adelie Chinstrap Gentoo")


def load_nile() -> Dataset[np.ndarray]:
    """The Nile at Aswan in each year from 1871 to 1970. y is its flow, in 10^8 cubic metres."""
    return _supervised("nile.csv", "Yearly flow of the Nile (10^8 cubic metres)")


def load_faithful() -> Dataset[None]:
    """272 eruptions of a geyser: duration, and waiting time until the next, both in minutes."""
    return _unsupervised("faithful.csv", "Eruptions of Old Faithful (minutes)")


def load_groceries() -> Dataset[None]:
    """9,835 baskets from a month in one shop. X[i, j] is 1 if basket i holds item j, else 0.

    `feature_names` lists the 169 kinds of item.
    """
    return _unsupervised("groceries.npz", "Grocery baskets")

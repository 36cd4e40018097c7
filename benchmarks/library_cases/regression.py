from collections.abc import Iterator

from sklearn import linear_model, preprocessing

from library_cases import Case, Data
from mlcourse_lib import models


def cases(data: Data) -> Iterator[Case]:
    yield Case(
        "LinearRegression",
        models.LinearRegression(),
        linear_model.LinearRegression(),
        data.X,
        data.target,
    )
    yield Case(
        "StandardScaler",
        models.StandardScaler(),
        preprocessing.StandardScaler(),
        data.X,
        then="transform",
        quality=lambda model: -abs(model.transform(data.X).std() - 1),
    )

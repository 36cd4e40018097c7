from collections.abc import Iterator

from sklearn import linear_model, model_selection, pipeline, preprocessing

from library_cases import Case, Data
from mlcourse_lib import models


def cases(data: Data) -> Iterator[Case]:
    yield Case(
        "Pipeline",
        models.make_pipeline(models.StandardScaler(), models.LinearRegression()),
        pipeline.make_pipeline(preprocessing.StandardScaler(), linear_model.LinearRegression()),
        data.X,
        data.target,
    )
    lams = [0.001, 0.01, 0.1]
    rows_in_a_fit = 0.8 * len(data.X)
    yield Case(
        "GridSearchCV",
        models.GridSearchCV(models.Ridge(), {"lam": lams}),
        model_selection.GridSearchCV(
            linear_model.Ridge(), {"alpha": [rows_in_a_fit * lam for lam in lams]}
        ),
        data.X,
        data.target,
        slack=0.005,  # scikit-learn's alpha does not grow with the rows when it refits
    )

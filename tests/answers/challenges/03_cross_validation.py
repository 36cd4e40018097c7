import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GroupKFold, KFold, cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

from mlcourse_lib.grading.standard.challenges import lands

RAW = ["year", "population", "income"]


def answer(model, columns, train, new, by_country=True):
    train, new = (
        table.assign(wealth=np.log(table.income), africa=table.continent == "Africa")
        for table in (train, new)
    )
    X, y = train[columns], train.life_expectancy
    folds = GroupKFold(5).split(X, y, train.country) if by_country else KFold(5, shuffle=True)
    errors = -cross_val_score(model, X, y, cv=folds, scoring="neg_mean_absolute_error")
    return model.fit(X, y).predict(new[columns]), errors.mean()


@lands(1)
def line_on_income(train, new):
    return answer(LinearRegression(), ["income"], train, new)


@lands(2)
def log_income_alone(train, new):
    return answer(LinearRegression(), ["wealth"], train, new)


@lands(2)
def shallow_tree(train, new):
    return answer(DecisionTreeRegressor(max_depth=3, random_state=0), RAW, train, new)


@lands(3)
def many_neighbours(train, new):
    model = make_pipeline(StandardScaler(), KNeighborsRegressor(100))
    return answer(model, ["year", "wealth", "africa"], train, new)


@lands(1, "far below your real error")
def folds_that_split_countries(train, new):
    return answer(DecisionTreeRegressor(random_state=0), RAW, train, new, by_country=False)


@lands(1, "stays the same")
def estimate_typed_in(train, new):
    return answer(LinearRegression(), ["wealth", "africa"], train, new)[0], 3.5


@lands(1, "far above")
def estimate_squared(train, new):
    predictions, error = answer(LinearRegression(), ["wealth", "africa"], train, new)
    return predictions, error**2

from sklearn.ensemble import ExtraTreesRegressor
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mlcourse_lib import models
from mlcourse_lib.grading.verification.challenges import lands

KNOWN = ["day", "hour", "weekday", "workingday", "temp", "humidity", "windspeed"]


def answer(model, columns, train, new):
    return model.fit(train[columns].to_numpy(), train.rentals).predict(new[columns].to_numpy())


@lands(1)
def line(train, new):
    return answer(models.LinearRegression(), KNOWN, train, new)


@lands(2)
def neighbours(train, new):
    model = make_pipeline(StandardScaler(), KNeighborsRegressor(10))
    return answer(model, ["hour", "workingday", "temp"], train, new)


@lands(2)
def shallow_tree(train, new):
    return answer(models.DecisionTreeRegressor(max_depth=5), KNOWN, train, new)


@lands(3)
def random_cuts(train, new):
    return answer(ExtraTreesRegressor(20, min_samples_leaf=2), KNOWN, train, new)


@lands(0, "only known afterwards")
def every_column(train, new):
    tree = models.DecisionTreeRegressor(max_depth=6)
    return answer(tree, [*KNOWN, "casual", "registered"], train, new)

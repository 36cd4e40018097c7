import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.neighbors import NearestNeighbors

from mlcourse_lib import models
from mlcourse_lib.grading.standard.challenges import lands

KNOWN = ["day", "hour", "weekday", "workingday", "temp", "humidity", "windspeed"]


def answer(model, columns, train, new):
    return model.fit(train[columns].to_numpy(), train.rentals).predict(new[columns].to_numpy())


@lands(1)
def quantile_of_each_hour(train, new):
    return new.hour.map(train.groupby("hour").rentals.quantile(0.9))


@lands(2)
def shallow_tree_with_a_reserve(train, new):
    return 1.3 * answer(models.DecisionTreeRegressor(max_depth=6), KNOWN, train, new)


@lands(3)
def quantile_of_the_neighbours(train, new):
    def scaled(table):
        return table[["hour", "workingday", "temp", "day", "humidity"]] * [1, 5, 4, 1 / 60, 3]

    nearest = NearestNeighbors(n_neighbors=15).fit(scaled(train)).kneighbors(scaled(new))[1]
    return np.quantile(train.rentals.to_numpy()[nearest], 0.9, axis=1)


@lands(3)
def boosted_quantile(train, new):
    model = HistGradientBoostingRegressor("quantile", quantile=0.9, learning_rate=0.3, max_iter=30)
    return answer(model, KNOWN, train, new)


@lands(2, "too few bikes")
def forest_of_means(train, new):
    return answer(RandomForestRegressor(20, random_state=0), KNOWN, train, new)


@lands(0, "only known afterwards")
def every_column(train, new):
    tree = models.DecisionTreeRegressor(max_depth=6)
    return answer(tree, [*KNOWN, "casual", "registered"], train, new)

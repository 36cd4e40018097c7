import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from mlcourse_lib.grading.standard.challenges import lands


def on_components(kept, train, new):
    model = make_pipeline(PCA(kept), LinearRegression())
    return model.fit(train[new.columns], train.fat).predict(new)


@lands(1)
def three_components(train, new):
    return on_components(3, train, new)


@lands(2)
def five_components(train, new):
    return on_components(5, train, new)


@lands(2)
def fifteen_components(train, new):
    return on_components(15, train, new)


@lands(3)
def levelled_slopes(train, new):
    def slopes(table):
        curves = table[new.columns].to_numpy()
        return np.diff(curves) / curves.std(axis=1, keepdims=True)

    model = make_pipeline(PCA(3, whiten=True), PolynomialFeatures(2), RidgeCV())
    return model.fit(slopes(train), train.fat).predict(slopes(new))


@lands(0, "overall darkness")
def most_of_the_variance(train, new):
    return on_components(0.95, train, new)

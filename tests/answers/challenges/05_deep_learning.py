import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mlcourse_lib import models
from mlcourse_lib.grading.standard.challenges import lands


def answer(model, train, new):
    return make_pipeline(StandardScaler(), model).fit(train[new.columns], train.letter).predict(new)


@lands(1)
def no_hidden_layer(train, new):
    return answer(LogisticRegression(), train, new)


@lands(2)
def narrow(train, new):
    return answer(MLPClassifier((32,), learning_rate_init=0.01, max_iter=30), train, new)


@lands(3)
def whitened_inputs(train, new):
    net = MLPClassifier((128,), learning_rate_init=0.01, max_iter=20)
    return answer(make_pipeline(PCA(whiten=True), net), train, new)


@lands(0, "sorted by")
def never_shuffled(train, new):
    scaler = StandardScaler().fit(train[new.columns])
    X, (letters, y) = (
        scaler.transform(train[new.columns]),
        np.unique(train.letter, return_inverse=True),
    )
    net = models.Sequential(
        models.Dense(16, 64, random_state=0), models.ReLU(), models.Dense(64, 26, random_state=0)
    )
    optimiser = models.SGD(net.parameters(), 0.1)
    for start in np.tile(np.arange(0, len(X), 32), 3):
        rows = slice(start, start + 32)
        models.backpropagate(net, models.softmax_cross_entropy, X[rows], y[rows])
        optimiser.step()
    return letters[net.forward(scaler.transform(new)).argmax(axis=1)]

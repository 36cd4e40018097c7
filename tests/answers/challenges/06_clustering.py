import numpy as np
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mlcourse_lib import models
from mlcourse_lib.grading.standard.challenges import lands

SIZES = ["weight", "hindfoot_length"]


def standardised(model, train, new, scale=np.asarray):
    model = make_pipeline(StandardScaler(), model).fit(scale(train[SIZES]))
    return model.predict(scale(new[SIZES]))


@lands(1)
def too_few_clusters(train, new):
    return standardised(KMeans(4, n_init=10), train, new)


@lands(2)
def standardised_k_means(train, new):
    return standardised(KMeans(6, n_init=10), train, new)


@lands(3)
def k_means_on_logs(train, new):
    return standardised(KMeans(6, n_init=30), train, new, np.log)


@lands(3)
def mixture_on_logs(train, new):
    return standardised(GaussianMixture(6, n_init=12), train, new, np.log)


@lands(1, "the units differ")
def grams_and_millimetres(train, new):
    return models.KMeans(6, random_state=0).fit(train[SIZES]).predict(new[SIZES])


@lands(0, "do not come from")
def clusters_the_new_rows(train, new):
    return standardised(KMeans(6, n_init=10, random_state=0), new, new, np.log)

from collections.abc import Iterator

from sklearn import neural_network

from library_cases import Case, Data
from mlcourse_lib import models


def cases(data: Data) -> Iterator[Case]:
    # Both make the same number of steps. Their starting weights differ, hence the slack.
    epochs = 50 if len(data.X) < 5000 else 5
    ours = models.MLPClassifier(epochs=epochs, random_state=0)
    theirs = neural_network.MLPClassifier(
        alpha=2 * ours.lam * ours.batch_size,
        learning_rate_init=ours.eta,
        max_iter=epochs,
        n_iter_no_change=epochs,
        random_state=0,
    )
    yield Case("MLPClassifier", ours, theirs, data.X, data.labels, slack=0.01)

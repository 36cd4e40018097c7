"""Rebuild the stored transformer of lesson 10. It takes about three minutes of CPU time."""

import numpy as np

from mlcourse_lib import datasets, models
from mlcourse_lib.models.neural.stored import WEIGHTS

PASSES = 20
TRAINING_CHARACTERS = 600_000  # as in the lesson, which holds out the rest


def main() -> None:
    text, rng = datasets.load_novel(), np.random.default_rng(0)
    alphabet = models.Alphabet(text)
    tokens = alphabet.encode(text[:TRAINING_CHARACTERS])
    net = models.LanguageModel(len(alphabet), random_state=rng)
    adam = models.Adam(net.parameters())
    for etas in np.linspace(0.005, 0.0001, 10 * PASSES).reshape(PASSES, 10):
        X, y = models.windows(tokens[rng.integers(net.context) :], net.context)  # fresh cuts
        for rows, eta in zip(np.array_split(rng.permutation(len(X)), 10), etas, strict=True):
            adam.eta = float(eta)
            loss = models.train_epoch(
                net, models.next_token_loss, adam, X[rows], y[rows], 32, random_state=rng
            )
        print(f"training loss {loss:.3f}", flush=True)
    np.savez_compressed(WEIGHTS, *(w.value.astype(np.float16) for w in net.parameters()))


if __name__ == "__main__":
    main()

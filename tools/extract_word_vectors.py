"""Rebuild the word vectors from spaCy's en_core_web_lg. See docs/data.md for what to install."""

import argparse
from importlib.resources import files
from pathlib import Path

import numpy as np
from spacy.vocab import Vocab
from wordfreq import top_n_list

from mlcourse_lib.datasets.dataset import FILES

N_WORDS = 8000
# Too rare to make the cut, but readers are likely to try them.
EXTRA = ["quickest", "furthest", "farthest", "slowest", "kitten", "penguin", "waitress", "waiter"]

# Corrections to better_profanity's list, for words that may appear on a lecture-room screen.
HARMLESS = "fat gay god kill murder oral organ pot screw slope strip stroke thrust weed"
UNWANTED = "af bs butt dope dumb hardcore idiot idiots negro nigga sexy sucks"


def common_words(vocab: Vocab) -> list[str]:
    listed = (files("better_profanity") / "profanity_wordlist.txt").read_text(encoding="utf-8")
    banned = {*listed.splitlines(), *UNWANTED.split()} - set(HARMLESS.split())
    words = [
        word
        for word in top_n_list("en", 2 * N_WORDS, ascii_only=True)
        if word.isalpha() and len(word) > 1 and word not in banned and vocab.has_vector(word)
    ]
    return sorted(list(dict.fromkeys(EXTRA + words))[:N_WORDS])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vocab", type=Path, help="the model's vocab folder")
    vocab = Vocab().from_disk(parser.parse_args().vocab)
    words = common_words(vocab)
    vectors = np.array([vocab.get_vector(word) for word in words])
    # Only directions matter, so each row can use the whole range of a byte.
    scaled = np.round(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True))
    np.savez_compressed(FILES / "word_vectors.npz", words=words, vectors=scaled.astype(np.int8))


if __name__ == "__main__":
    main()

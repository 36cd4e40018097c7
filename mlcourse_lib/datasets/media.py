"""The bundled photograph and recordings."""

import wave

import numpy as np

from .dataset import FILES


def load_photo() -> np.ndarray:
    """A cup of coffee: 400 by 600 by 3 floats (red, green, blue) from 0 to 1."""
    from PIL import Image  # Slow to import, and needed by nothing else here.

    with Image.open(FILES / "photo.png") as photo:
        return np.asarray(photo) / 255


def load_voices() -> tuple[np.ndarray, int]:
    """Two people speaking, one in each column (n by 2, from -1 to 1), and the samples per second.

    The first reads from Jane Austen: "unless to be rather cold-hearted and rather selfish is to be
    ill-disposed". The second names playing cards: "eight of spades, four of clubs, seven of
    hearts", and starts again. They were recorded separately, and are scaled to equal loudness.
    """
    with wave.open(str(FILES / "voices.wav")) as recording:
        samples = np.frombuffer(recording.readframes(recording.getnframes()), dtype=np.int16)
        return samples.reshape(-1, 2) / 2**15, recording.getframerate()

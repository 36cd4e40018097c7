"""The bundled photograph and recordings."""

import numpy as np

from .dataset import FILES


def load_photo() -> np.ndarray:
    """A cup of coffee: 400 by 600 by 3 floats (red, green, blue) from 0 to 1."""
    from PIL import Image  # Slow to import, and needed by nothing else here.

    with Image.open(FILES / "photo.png") as photo:
        return np.asarray(photo) / 255

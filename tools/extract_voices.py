"""Rebuild the two voices and their licence notice from Debian's pocketsphinx-testdata."""

from pathlib import Path

import numpy as np
from scipy.io import wavfile

from mlcourse_lib.datasets.dataset import FILES

RECORDINGS = Path("/usr/share/pocketsphinx/test/data")
COPYRIGHT = Path("/usr/share/doc/pocketsphinx-testdata/copyright")


def main() -> None:
    rate, novel = wavfile.read(
        RECORDINGS / "librivox/sense_and_sensibility_01_austen_64kb-0890.wav"
    )
    _, cards = wavfile.read(RECORDINGS / "cards/005.wav")
    # The shorter recording repeats, so that the two overlap from start to end.
    voices = np.column_stack([novel, np.resize(cards, len(novel))])
    voices = (voices - voices.mean(axis=0)) / voices.std(axis=0)
    samples = np.round(voices * 0.9 * 2**15 / np.abs(voices).max()).astype(np.int16)
    wavfile.write(FILES / "voices.wav", rate, samples)

    paragraphs = COPYRIGHT.read_text(encoding="utf-8").split("\n\n")
    notice = next(text for text in paragraphs if text.startswith("Files: *\n"))
    (FILES / "voices-licence.txt").write_text(notice.partition("\n")[2] + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()

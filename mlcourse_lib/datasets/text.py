"""The bundled novel."""

from .dataset import FILES


def load_novel() -> str:
    """Jane Austen's Pride and Prejudice, as one line of lower-case text with no chapter headings.

    It has 35 different characters: a to z, the space, and . , ; ! ? ' " -

    >>> load_novel()[:38]
    'it is a truth universally acknowledged'
    """
    return (FILES / "novel.txt").read_text(encoding="utf-8")

from string import ascii_lowercase

from mlcourse_lib.datasets import load_novel


def test_the_novel_is_whole_and_plain():
    novel = load_novel()
    assert novel.startswith("it is a truth") and novel.endswith("the means of uniting them.")
    assert set(novel) == set(ascii_lowercase + " .,;!?'\"-")
    assert 640_000 < len(novel) < 700_000 and "  " not in novel

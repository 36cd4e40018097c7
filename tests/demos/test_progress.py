from IPython import display

from mlcourse_lib.demos.progress import progress


def test_the_bar_counts_finished_steps(monkeypatch):
    shown = []
    monkeypatch.setattr(display.DisplayHandle, "display", lambda _, bar, raw: shown.append(bar))
    monkeypatch.setattr(display.DisplayHandle, "update", lambda _, bar, raw: shown.append(bar))
    for step in progress(2, "p < 1"):
        assert shown[-1]["text/plain"] == f"p < 1: {step} of 2"
    assert 'value="2" max="2"></progress> p &lt; 1' in shown[-1]["text/html"]

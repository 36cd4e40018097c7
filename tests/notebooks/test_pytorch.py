"""Lesson 12 against PyTorch and the published models. It downloads 400 MB, and runs only here."""

import importlib
import inspect
import os
import pickle
import sys
from types import SimpleNamespace

import nbformat
import numpy as np
import pytest
from bs4 import BeautifulSoup

from mlcourse_lib import layout
from mlcourse_lib.publish.lessons import read_lesson
from mlcourse_lib.publish.site_execution import run_lesson
from mlcourse_lib.publish.site_pages import write_page
from tests.course import ROOT
from tests.secrets import secrets_in

NAME = "12_pytorch"
PATH = ROOT / "course" / f"{NAME}.ipynb"


def source(path, cell_id):
    return next(cell.source for cell in read_lesson(path).cells if cell.id == cell_id)


def measure(lesson, file):
    """Runs in the lesson's kernel, after its last cell, and saves what the tests compare."""
    torch, transformers = lesson.torch, lesson.transformers
    text = "In 1813, Jane Austen published a novel.\n\nNaïve readers didn't like it! " * 6
    tokens = np.array([lesson.tokeniser.encode(text)])

    # The layers of ResNet-18 as `transformers` writes them. Only the names of the weights differ.
    config = transformers.ResNetConfig(layer_type="basic", depths=[2, 2], hidden_sizes=[64, 128])
    resnet = transformers.ResNetModel(config).eval()
    names = {"conv1": "layer.0.convolution", "bn1": "layer.0.normalization"}
    names |= {"conv2": "layer.1.convolution", "bn2": "layer.1.normalization"}
    names |= {"downsample.0": "shortcut.convolution", "downsample.1": "shortcut.normalization"}
    places = {"conv1": "embedder.embedder.convolution", "bn1": "embedder.embedder.normalization"}
    for stage, block in np.ndindex(2, 2):
        for old, new in names.items():
            places[f"layer{stage + 1}.{block}.{old}"] = (
                f"encoder.stages.{stage}.layers.{block}.{new}"
            )
    renamed = {}
    for name, tensor in lesson.saved.items():
        layer, _, kind = name.rpartition(".")
        if layer in places:
            renamed[f"{places[layer]}.{kind}"] = tensor
    resnet.load_state_dict(renamed)
    images = torch.randn(2, 3, 56, 56)

    with torch.no_grad():
        values = {
            "gradients": [(our.grad, their.grad.numpy().T) for our, their in lesson.pairs],
            "published": lesson.published(torch.tensor(tokens)).logits.numpy(),
            "library": lesson.gpt.forward(tokens),
            "assignment": lesson.your_gpt.forward(tokens),
            "maps": (lesson.pretrained(images).numpy(), resnet(images).last_hidden_state.numpy()),
            "results": lesson.results,
            "table": lesson.table.to_numpy().tolist(),
        }
    with file.open("wb") as stream:
        pickle.dump(values, stream)


@pytest.fixture(scope="module")
def executed(tmp_path_factory):
    """The lesson as it is, and then with the attention function of assignment 10's solution."""
    lesson = read_lesson(PATH)
    for package in lesson.metadata.mlcourse.requires:
        (importlib.import_module if os.environ.get("CI") else pytest.importorskip)(package)
    folder = tmp_path_factory.mktemp("lesson")
    added = [
        source(layout.source_notebook(ROOT, "10_attention"), "causal_attention"),
        source(PATH, "swap"),
        f"import pickle, types\n{inspect.getsource(measure)}\n"
        f"measure(types.SimpleNamespace(**globals()), Path({str(folder / 'values')!r}))",
    ]
    lesson.cells += [nbformat.v4.new_code_cell(code) for code in added]
    nbformat.write(lesson, folder / PATH.name)
    lesson = run_lesson(folder / PATH.name)
    solved = lesson.cells[-2]
    del lesson.cells[-len(added) :]
    printed = {
        name: "".join(output.get("text", "") for output in cell.get("outputs", []))
        for name, cell in [*((cell.id, cell) for cell in lesson.cells), ("solved", solved)]
    }
    values = pickle.loads((folder / "values").read_bytes())
    return SimpleNamespace(lesson=lesson, printed=printed, **values)


def test_without_its_packages_the_first_cell_says_how_to_install_them(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    first = next(cell for cell in read_lesson(PATH).cells if cell.cell_type == "code")
    with pytest.raises(ModuleNotFoundError, match="needs the package torch.*pip install"):
        exec(first.source, {})


@pytest.mark.slow
def test_it_runs_quietly_and_its_page_gives_nothing_away(executed, tmp_path):
    cells = [cell for cell in executed.lesson.cells if cell.id != "packages"]  # it may download
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    write_page(executed.lesson, NAME, {}, "", tmp_path)
    page = BeautifulSoup((tmp_path / f"{NAME}.html").read_bytes(), "html.parser")
    assert secrets_in(page.get_text()) == set()


@pytest.mark.slow
def test_our_gradients_match_pytorchs(executed):
    assert executed.printed["neuron_code"] == "loss = 9.0, w.grad = 18.0, b.grad = 6.0\n"
    assert executed.printed["twice"] == "w.grad = 36.0\n"
    assert len(executed.gradients) == 4
    for ours, theirs in executed.gradients:
        assert np.abs(theirs).max() > 0.01
        np.testing.assert_allclose(ours, theirs, atol=1e-6)


@pytest.mark.slow
def test_a_loaded_network_is_as_accurate_as_the_trained_one(executed):
    trained = executed.printed["cnn_train"].split()[-1]
    assert float(trained.rstrip("%")) > 93
    assert executed.printed["save"].split()[-1] == trained


@pytest.mark.slow
def test_the_early_layers_are_those_of_resnet_18(executed):
    np.testing.assert_allclose(*executed.maps, atol=1e-4)


@pytest.mark.slow
def test_pretrained_features_win_in_each_of_ten_draws(executed):
    results = executed.results
    assert (results["pre-trained features"] > results["random features"]).all()
    gains = results["pre-trained features"] - results["from scratch"]
    assert gains.shape == (10, 3) and (gains > 0).all()
    assert (gains.mean(axis=0) > 5 * gains.std(axis=0, ddof=1) / np.sqrt(10)).all()
    assert gains[:, 0].mean() > gains[:, -1].mean()


@pytest.mark.slow
@pytest.mark.parametrize("attention", ["library", "assignment"])
def test_our_logits_match_the_published_distilgpt2(executed, attention):
    assert executed.published.shape[1] > 100
    np.testing.assert_allclose(getattr(executed, attention), executed.published, atol=2e-3)


@pytest.mark.slow
def test_only_a_right_attention_function_writes_the_same_text(executed):
    text = executed.printed["write"].split("\n\n")[0]
    for cell, is_right in [("swap", False), ("solved", True)]:
        difference, written = executed.printed[cell].strip().split("\n", 1)
        assert (float(difference.split()[-1]) < 0.001) == (written == text) == is_right


@pytest.mark.slow
def test_the_model_is_confidently_wrong_where_the_lesson_says(executed):
    assert [row[1].strip() for row in executed.table] == [
        "Armstrong (0.96)",
        "States (0.88)",
        "W (0.71)",
        "France (0.95)",
        "4 (0.84)",
    ]
    assert executed.table[1][2].strip() == "Kingdom (0.09)"

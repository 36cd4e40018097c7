"""What the browser draws must be what matplotlib would have drawn."""

import io

import numpy as np
import pytest
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.patches import Circle, Ellipse
from PIL import Image

from mlcourse_lib.demos import LiveFigure, Pointer, vision
from mlcourse_lib.models import Dense, Flatten, Sequential
from tests.browser.bare_canvas import browser_picture, disagreement

x = np.linspace(0, 1, 40)
FIELD = np.add.outer(x**2, np.sin(6 * x))
POINTS = np.random.default_rng(0).uniform(size=(60, 2))


def lines(ax):
    (gapped,) = ax.plot([], [], "o--", mfc="none", alpha=0.7)
    (steep,) = ax.plot([], [], lw=4, drawstyle="steps-mid")
    ax.set(yscale="log", ylim=(0.01, 10))

    def update(t):
        gapped.set_data(x, np.where(abs(x - 0.5) < 0.1, np.nan, t + x))
        steep.set_data(x, 10.0 ** (200 * x**9 - 2 * t))

    return update


def scatter(ax):
    dots = ax.scatter(*POINTS.T, c=POINTS[:, 0], edgecolor="black", marker="^")
    return lambda t: dots.set(offsets=POINTS * t, sizes=300 * t * POINTS[:, 1])


def recoloured_only(ax):
    dots = ax.scatter(*POINTS.T, c=POINTS[:, 0], s=200)
    return lambda t: t > 0.5 and dots.set_array(1 - POINTS[:, 0])


def image_under_still_points(ax):
    image = ax.imshow(FIELD, extent=(0, 1.2, 0, 0.8), origin="lower", alpha=0.8, aspect="auto")
    ax.scatter(*POINTS.T, color="red")
    return lambda t: image.set_data(np.where(t < FIELD, np.nan, -FIELD))


def upright_image(ax):
    image = ax.imshow(np.eye(4), cmap="gray")
    ax.set(xlim=(-0.5, 3.5), ylim=(3.5, -0.5))
    return lambda t: image.set_data(t * np.tri(4))


def collections(ax):
    segments = ax.add_collection(LineCollection([], colors=["red", "blue"], linestyles=["-", ":"]))
    boxes = ax.add_collection(PolyCollection([], facecolors=["gold", "teal"], alpha=0.5))
    return lambda t: (
        segments.set_segments(POINTS.reshape(-1, 2, 2) * t),
        boxes.set_verts(POINTS[:9].reshape(-1, 3, 2) * t),
    )


def patches(ax):
    bars = ax.bar([0.2, 0.5], [0, 0], width=0.2)
    ellipse = ax.add_patch(Ellipse((0.5, 0.5), 0.8, 0.3, fc="#ff000044", ec="black"))
    return lambda t: ([bar.set_height(t) for bar in bars], ellipse.set_angle(60 * t))


def text(ax):
    label = ax.text(0.5, 0.5, "", ha="center", rotation=20, bbox={"fc": "yellow"})
    formula = ax.text(0.1, 0.1, "", color="red")
    return lambda t: (
        ax.set_title(f"η = {t:.2f}, J = {12345 * t:,.0f}"),
        label.set_text(f"two lines\ngap {t}"),
        formula.set_text(rf"$\sqrt{{x^{{{t}}}}}$"),
    )


def replaced_regions(ax):
    def update(t):
        for old in list(ax.collections):
            old.remove()
        ax.contourf(x, x, t * FIELD, levels=[-1, 0, 0.5, 1])
        ax.fill_between(x, 0.2, t * x, color="white", alpha=0.6)

    return update


def left_to_agg(ax):
    mesh = ax.pcolormesh(x, x, FIELD)
    mesh.set_clip_path(Circle((0.5, 0.5), 0.4, transform=ax.transData))
    (bar,) = ax.bar([0.2], [0], width=0.3, hatch="//", fill=False, zorder=2)
    return lambda t: (mesh.set_array(t * FIELD), bar.set_height(t))


def moving_limits(ax):
    ax.plot(x, x**2, label="still")
    ax.legend()
    return lambda t: ax.set(xlim=(0, t), ylim=(-t, 1))


def cleared(ax):
    return lambda t: (ax.clear(), ax.hist(t * POINTS[:, 0]), ax.set_xlabel(f"{t}"))


def legend_and_arrow(ax):
    ax.plot(x, x, label="first")
    legend = ax.legend(loc="upper left")
    arrow = ax.annotate("here", (0, 0), (0.8, 0.1), arrowprops={"arrowstyle": "->", "lw": 3})
    return lambda t: (legend.texts[0].set_text(f"t = {t}"), setattr(arrow, "xy", (1 - t, t)))


KINDS = [lines, scatter, recoloured_only, image_under_still_points, upright_image, collections]
KINDS += [patches, text, replaced_regions, left_to_agg, moving_limits, cleared, legend_and_arrow]


@pytest.mark.parametrize("kind", KINDS)
def test_the_canvas_agrees_with_matplotlib(page, kind):
    live = LiveFigure("One kind of artist.", size=(3.2, 2.4))
    live.axes.set(xlim=(0, 1), ylim=(0, 1))
    update = kind(live.axes)
    t = live.slider("t", 0.0, 1.0, value=0.3)
    live.on_update(lambda: update(t.value))
    live.widget()
    before = Image.open(io.BytesIO(live.picture()))
    t.value = 0.9
    drawn, expected = browser_picture(page, live), Image.open(io.BytesIO(live.picture()))
    assert live.canvas.error == ""
    assert disagreement(before, expected) > 0.002
    assert disagreement(drawn, expected) < 0.0005


def test_a_tap_on_the_digit_pad_leaves_a_dot(page):
    live = vision.draw_a_digit(Sequential(Flatten(), Dense(784, 10)))
    live.widget()
    live.point(live.axes[0], Pointer("down", 20, 20), Pointer("up", 20, 20))
    picture, (x, y) = browser_picture(page, live), live.axes[0].transData.transform((20, 20))
    assert picture.convert("L").getpixel((x + 8, picture.height - y)) < 60

"""The demo canvas on a blank page, fed with a live figure's state and no kernel."""

import base64
import io
import json

import numpy as np
from PIL import Image
from scipy.ndimage import maximum_filter, minimum_filter

RENDER = """async ([script, json]) => {
  const bytes = text => new DataView(Uint8Array.from(atob(text), c => c.charCodeAt(0)).buffer);
  const state = JSON.parse(json, (_, v) => v?.base64 == null ? v : bytes(v.base64));
  const widget = await import(URL.createObjectURL(new Blob([script], {type: 'text/javascript'})));
  window.ResizeObserver = class { observe() {} };
  widget.default.render({model: {get: key => state[key], on() {}, send() {}}, el: document.body});
  const canvas = document.querySelector('canvas');
  while (!canvas.dataset.frames) await new Promise(requestAnimationFrame);
  return canvas.toDataURL().split(',')[1];
}"""


def browser_picture(page, live):
    state = live.canvas.get_state()
    text = json.dumps(state, default=lambda data: {"base64": base64.b64encode(data).decode()})
    return Image.open(io.BytesIO(base64.b64decode(page.evaluate(RENDER, [state["_esm"], text]))))


def disagreement(first, second):
    """The share of pixels with nothing of their colour within two pixels in the other picture."""
    a, b = (np.asarray(image.convert("RGB"), dtype=np.int16) for image in (first, second))

    def stray(these, those):
        low, high = minimum_filter(those, (5, 5, 1)), maximum_filter(those, (5, 5, 1))
        return ((these < low - 40) | (these > high + 40)).any(axis=-1)

    return np.mean(stray(a, b) | stray(b, a))

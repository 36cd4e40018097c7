// Draws the frames of recorder.py, and reports the pointer and the clock to figure.py.

const [MOVETO, LINETO, CURVE3, CURVE4, CLOSEPOLY] = [1, 2, 3, 4, 79];
const FAR = 1e7; // Pixels. A canvas drops the whole of a path that strays much further.

function colourAt(colours, index) {
  const k = (4 * index) % colours.length;
  if (!colours.length || !colours[k + 3]) return null;
  return `rgba(${colours[k]},${colours[k + 1]},${colours[k + 2]},${colours[k + 3] / 255})`;
}

function trace(context, vertices, codes, from, to, [a, b, c, d, e, f]) {
  const near = (value) => Math.max(-FAR, Math.min(FAR, value));
  const x = (i) => near(a * vertices[2 * i] + c * vertices[2 * i + 1] + e);
  const y = (i) => near(b * vertices[2 * i] + d * vertices[2 * i + 1] + f);
  let broken = false;
  context.beginPath();
  for (let i = from; i < to; i++) {
    const code = codes[i];
    if (code === CLOSEPOLY) context.closePath();
    else if (Number.isNaN(x(i) + y(i))) broken = true;
    else if (code === MOVETO || (broken && code)) {
      context.moveTo(x(i), y(i));
      broken = false;
    } else if (code === LINETO) context.lineTo(x(i), y(i));
    else if (code === CURVE3) context.quadraticCurveTo(x(i), y(i), x(++i), y(i));
    else if (code === CURVE4) context.bezierCurveTo(x(i), y(i), x(++i), y(i), x(++i), y(i));
  }
}

function drawPaths(context, mark, read) {
  const [vertices, starts, matrices, offsets, widths] = [
    mark.vertices, mark.starts, mark.matrices, mark.offsets, mark.widths,
  ].map((span) => read(Float64Array, span));
  const [codes, fills, strokes] = [mark.codes, mark.fills, mark.strokes].map((span) =>
    read(Uint8Array, span),
  );
  const paths = starts.length - 1;
  context.lineCap = mark.cap;
  context.lineJoin = mark.join;
  for (let i = 0; i < Math.max(paths, offsets.length / 2, matrices.length / 6); i++) {
    const [m, o] = [(6 * i) % matrices.length, (2 * i) % offsets.length];
    const matrix = matrices.slice(m, m + 6);
    matrix[4] += offsets[o];
    matrix[5] += offsets[o + 1];
    trace(context, vertices, codes, starts[i % paths], starts[(i % paths) + 1], matrix);
    const [fill, stroke] = [colourAt(fills, i), colourAt(strokes, i)];
    const width = widths[i % widths.length];
    if (fill) {
      context.fillStyle = fill;
      context.fill();
    }
    if (stroke && width) {
      const [start = 0, ...pattern] = mark.dashes[i % mark.dashes.length] ?? [];
      context.setLineDash(pattern);
      context.lineDashOffset = start;
      context.lineWidth = width;
      context.strokeStyle = stroke;
      context.stroke();
    }
  }
}

function drawImage(context, mark, read) {
  const image = new ImageData(read(Uint8ClampedArray, mark.pixels), mark.columns);
  const source = new OffscreenCanvas(image.width, image.height);
  source.getContext("2d").putImageData(image, 0, 0);
  context.transform(...mark.matrix);
  context.imageSmoothingEnabled = mark.smooth;
  context.drawImage(source, 0, 0);
}

function drawFrame(canvas, { size: [width, height], marks, data }, stills) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d", { alpha: false });
  // A copy, since typed arrays must start at a multiple of their item size.
  const buffer = data.buffer.slice(data.byteOffset, data.byteOffset + data.byteLength);
  for (const [offset, group] of JSON.parse(marks)) {
    const read = (Type, [start, length]) => new Type(buffer, offset + start, length);
    for (const mark of group) {
      if (mark.still) {
        const layer = stills[mark.still];
        if (layer) context.drawImage(layer.bitmap, ...layer.corner);
        continue;
      }
      context.save();
      context.setTransform(1, 0, 0, -1, 0, height);
      if (mark.clip) {
        const [left, bottom, right, top] = mark.clip;
        context.beginPath();
        context.rect(left, bottom, right - left, top - bottom);
        context.clip();
      }
      (mark.pixels ? drawImage : drawPaths)(context, mark, read);
      context.restore();
    }
  }
}

async function decode(stills) {
  const layers = Object.entries(stills).map(async ([name, { png, corner }]) => [
    name,
    { corner, bitmap: await createImageBitmap(new Blob([png])) },
  ]);
  return Object.fromEntries(await Promise.all(layers));
}

// One batch of events is with the kernel at a time. The rest wait here and cost one picture.
function postbox(model) {
  let [waiting, busy] = [[], false];
  const flush = () => {
    busy = waiting.length > 0;
    if (busy) model.send(waiting);
    waiting = [];
  };
  model.on("msg:custom", flush);
  return (event) => {
    const last = waiting.at(-1);
    if (event.kind === last?.kind && (event.kind !== "move" || waiting.length > 16)) waiting.pop();
    waiting.push(event);
    if (!busy) flush();
  };
}

function addTarget(frame, [left, bottom, right, top], target, post) {
  const area = frame.appendChild(document.createElement("div"));
  area.className = "live-target";
  area.style.inset = [1 - top, 1 - right, bottom, left].map((side) => `${100 * side}%`).join(" ");
  const report = (kind, event) => {
    const box = frame.getBoundingClientRect();
    const x = Math.max(left, Math.min(right, (event.clientX - box.left) / box.width));
    const y = Math.max(bottom, Math.min(top, (box.bottom - event.clientY) / box.height));
    post({ kind, target, position: [x, y], shift: event.shiftKey });
  };
  let held = null;
  area.onmousedown = (event) => event.stopPropagation(); // Shift would select notebook cells.
  area.onpointerdown = (event) => {
    if (event.button || held) return;
    area.setPointerCapture(event.pointerId);
    report("down", (held = event));
  };
  area.onpointermove = (event) => {
    if (event.pointerId === held?.pointerId) report("move", (held = event));
  };
  area.onlostpointercapture = () => {
    if (held) report("up", held);
    held = null;
  };
}

// ipywidgets does not tie a slider or a row of buttons to its label.
function labelControls(figure) {
  for (const control of figure?.querySelectorAll(".live-controls > *") ?? []) {
    const label = control.querySelector(".widget-label")?.textContent;
    control.querySelector("[role=slider]")?.setAttribute("aria-label", label);
    if (label) Object.assign(control, { role: "group", ariaLabel: label });
  }
}

function render({ model, el }) {
  el.innerHTML = `<div class="live-frame"><canvas role="img"></canvas></div>
    <pre class="live-error" role="alert"></pre>`;
  const [frame, error] = el.children;
  const canvas = frame.firstChild;
  const post = postbox(model);
  const size = model.get("frame").size;
  canvas.ariaLabel = model.get("alt");
  [canvas.width, canvas.height] = size;
  frame.style.setProperty("--width", `${model.get("width")}px`);
  frame.style.setProperty("--aspect", size[0] / size[1]);
  model.get("targets").forEach((box, index) => addTarget(frame, box, index, post));

  let [encoded, decoded, drawn, count] = [null, null, null, 0];
  const draw = async () => {
    if (encoded !== model.get("stills")) decoded = decode((encoded = model.get("stills")));
    const pending = decoded;
    const stills = await pending;
    if (pending !== decoded || drawn === model.get("frame")) return;
    drawFrame(canvas, (drawn = model.get("frame")), stills);
    canvas.dataset.frames = ++count;
  };

  let [timer, visible] = [null, false];
  const keepTime = () => {
    clearInterval(timer);
    if (!visible || !model.get("playing")) return;
    timer = setInterval(() => post({ kind: "tick" }), 1000 * model.get("interval"));
  };
  const showError = () => (error.textContent = model.get("error"));

  const sight = new IntersectionObserver((entries) => {
    visible = entries.at(-1).isIntersecting;
    labelControls(el.closest(".live-figure"));
    keepTime();
  });
  const room = new ResizeObserver(() => {
    const pixels = Math.round(frame.clientWidth * devicePixelRatio);
    if (pixels > 1.1 * canvas.width) post({ kind: "resize", pixels });
  });
  sight.observe(frame);
  room.observe(frame);
  model.on("change:frame", draw);
  model.on("change:playing", keepTime);
  model.on("change:error", showError);
  draw();
  showError();
  return () => {
    clearInterval(timer);
    sight.disconnect();
    room.disconnect();
  };
}

export default { render };

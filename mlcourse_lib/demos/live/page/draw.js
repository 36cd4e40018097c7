// Draws on a canvas the marks (paths, text and images) that recorder.py recorded.

const [MOVETO, LINETO, CURVE3, CURVE4, CLOSEPOLY] = [1, 2, 3, 4, 79];
const MAX_COORDINATE = 1e7; // Pixels. A canvas drops the whole of a path that strays much further.
const ARRAYS = {
  vertices: Float64Array, starts: Float64Array, matrices: Float64Array, offsets: Float64Array,
  widths: Float64Array, codes: Uint8Array, fills: Uint8Array, strokes: Uint8Array,
  pixels: Uint8ClampedArray,
};
const outlines = new Map();

// Parses a frame from the kernel into marks, each with its own typed arrays.
function unpack({ marks, data }) {
  // A copy, since typed arrays must start at a multiple of their item size.
  const buffer = data.buffer.slice(data.byteOffset, data.byteOffset + data.byteLength);
  return JSON.parse(marks).flatMap(([offset, group]) => {
    for (const mark of group)
      for (const key in mark)
        if (key in ARRAYS) mark[key] = new ARRAYS[key](buffer, offset + mark[key][0], mark[key][1]);
    return group;
  });
}

function colourAt(colours, index) {
  const k = (4 * index) % colours.length;
  if (!colours.length || !colours[k + 3]) return null;
  return `rgba(${colours[k]},${colours[k + 1]},${colours[k + 2]},${colours[k + 3] / 255})`;
}

function tracePath(context, vertices, codes, from, to, [a, b, c, d, e, f]) {
  const clamp = (value) => Math.max(-MAX_COORDINATE, Math.min(MAX_COORDINATE, value));
  const x = (i) => clamp(a * vertices[2 * i] + c * vertices[2 * i + 1] + e);
  const y = (i) => clamp(b * vertices[2 * i] + d * vertices[2 * i + 1] + f);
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

function drawPaths(context, mark) {
  const { vertices, codes, starts, matrices, offsets, widths, fills, strokes, dashes } = mark;
  const paths = starts.length - 1;
  context.lineCap = mark.cap;
  context.lineJoin = mark.join;
  let [fill, stroke] = [null, null];
  for (let i = 0; i < Math.max(paths, offsets.length / 2, matrices.length / 6); i++) {
    const [m, o] = [(6 * i) % matrices.length, (2 * i) % offsets.length];
    const matrix = matrices.slice(m, m + 6);
    matrix[4] += offsets[o];
    matrix[5] += offsets[o + 1];
    tracePath(context, vertices, codes, starts[i % paths], starts[(i % paths) + 1], matrix);
    // A look that all the shapes share is set once.
    if ((!i || fills.length > 4) && (fill = colourAt(fills, i))) context.fillStyle = fill;
    if ((!i || strokes.length > 4) && (stroke = colourAt(strokes, i))) context.strokeStyle = stroke;
    if (!i || dashes.length > 1) {
      const [start = 0, ...pattern] = dashes[i % dashes.length] ?? [];
      context.setLineDash(pattern);
      context.lineDashOffset = start;
    }
    const width = widths[i % widths.length];
    if (fill) context.fill();
    if (stroke && width) {
      context.lineWidth = width;
      context.stroke();
    }
  }
}

function drawText(context, mark, glyphs) {
  context.transform(...mark.matrix);
  context.fillStyle = colourAt(mark.colour, 0);
  mark.glyphs.forEach((name, i) => {
    const svg = glyphs[name];
    if (!outlines.has(svg)) outlines.set(svg, new Path2D(svg));
    context.translate(mark.pens[i] - (mark.pens[i - 1] ?? 0), 0);
    context.fill(outlines.get(svg));
  });
}

function drawImage(context, mark) {
  let source = mark.bitmap;
  if (!source) {
    const image = new ImageData(mark.pixels, mark.columns);
    source = new OffscreenCanvas(image.width, image.height);
    source.getContext("2d").putImageData(image, 0, 0);
  }
  context.transform(...mark.matrix);
  context.imageSmoothingEnabled = mark.smooth;
  context.drawImage(source, 0, 0);
}

function drawFrame(canvas, frame, stills) {
  const [width, height] = frame.size;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d", { alpha: false });
  const marks = frame.data ? unpack(frame) : frame.marks;
  for (const mark of marks) {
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
    (mark.glyphs ? drawText : mark.vertices ? drawPaths : drawImage)(context, mark, frame.glyphs);
    context.restore();
  }
  canvas.setAttribute("aria-description", marks.flatMap((mark) => mark.text ?? []).join("; "));
}

async function decodeLayers(stills) {
  const layers = Object.entries(stills).map(async ([name, { image, corner }]) => [
    name,
    { corner, bitmap: await createImageBitmap(new Blob([image])) },
  ]);
  return Object.fromEntries(await Promise.all(layers));
}

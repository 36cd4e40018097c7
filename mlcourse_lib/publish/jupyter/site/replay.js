// Stands in for the kernel: answers a demo's controls with the frames from demo_recorder.py.

const bytes = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

async function unzip(base64) {
  const stream = new Blob([bytes(base64)]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

// Decodes the points that `_differences` in marks.py encoded.
function sumDifferences(columns) {
  const points = new Float64Array(2 * columns[0][1].length);
  columns.forEach(([precision, steps], side) => {
    let sum = 0;
    steps.forEach((step, i) => {
      points[2 * i + side] = step === null ? NaN : (sum += step) * precision;
    });
  });
  return points;
}

async function readMark(recording, number) {
  const mark = Object.fromEntries(recording.marks[number].map((part) => recording.parts[part]));
  if (mark.vertices) for (const key of ["vertices", "offsets"]) mark[key] = sumDifferences(mark[key]);
  if (mark.pixels) mark.bitmap = await createImageBitmap(new Blob([bytes(mark.pixels)]));
  return mark;
}

// As `read_number` in page_controls.py.
function readNumber(text) {
  const plain = text.replace(/[\s%]/g, "").replace("−", "-");
  const grouped = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(plain);
  return plain ? Number(plain.replaceAll(",", grouped ? "" : ".")) : NaN;
}

function nearestName(names, text) {
  if (names.includes(text.trim())) return names.indexOf(text.trim());
  const gaps = names.map((name) => Math.abs(readNumber(name) - readNumber(text)));
  return gaps.indexOf(Math.min(...gaps.filter((gap) => gap >= 0)));
}

// Returns a stand-in for the widget's model, which `showDemo` reads and sends events to.
function replay(recording) {
  const start = recording.controls.map(({ positions, index }) => positions.indexOf(index));
  const interval = recording.interval ?? 0.07;
  // `frameAt` counts the recorded frames of a run, and `gestureAt` those of the gesture.
  let [chosen, variant, frameAt, waited, playing, gestureAt] = [[...start], 0, 0, 0, false, null];
  const run = (at = chosen) =>
    recording.variants[variant][recording.controls.map((c, k) => c.positions[at[k]])];
  const rewind = () => ([frameAt, waited] = [0, 0]);
  const advance = () => {
    [frameAt, waited] = [Math.min(frameAt + 1, run().length - 1), 0];
    playing &&= frameAt < run().length - 1;
  };

  const buttons = recording.buttons.map(([label, next]) => ({
    label: () => label,
    press: () => ((variant = next), rewind()),
  }));
  if (recording.interval)
    buttons.push(
      {
        label: () => (playing ? "Pause" : "Play"),
        primary: true,
        press: () => (frameAt === run().length - 1 && rewind(), (playing = !playing)),
      },
      { label: () => "Step", press: () => ((playing = false), advance()) },
      { label: () => "Reset", press: () => ((playing = false), rewind()) },
    );
  if (recording.gesture.length)
    buttons.push({
      label: () => "Watch a recording",
      press: () => ([chosen, variant, playing, gestureAt] = [[...start], 0, false, 0], rewind()),
    });

  const set = (k, index) => {
    if (index < 0) return;
    if (!recording.together) chosen = [...start];
    chosen[k] = index % recording.controls[k].positions.length;
    if (recording.controls[k].keeps) frameAt = Math.min(frameAt, run().length - 1);
    else rewind();
  };
  const tick = () => {
    if (gestureAt !== null)
      return (gestureAt = Math.min(gestureAt + 1, recording.gesture.length - 1));
    if (!playing) return;
    // Where steps were left out, wait a little, though not for as long as they took.
    const gap = (run()[frameAt + 1] ?? run()[frameAt])[0] - run()[frameAt][0];
    if (++waited >= Math.min(gap, 0.3 / interval)) advance();
  };
  const handle = ({ kind, control, to }) => {
    if (kind === "tick") return tick();
    if (kind === "resize") return;
    gestureAt = null;
    if (kind === "press") buttons[control - chosen.length].press();
    else set(control, kind === "set" ? to : nearestName(recording.controls[control].names, to));
  };

  const describe = (control, k) => {
    const [{ names }, index] = [control, chosen[k]];
    // Where the data are not random, a new sample would change nothing.
    const next = chosen.with(k, (index + 1) % names.length);
    const disabled = control.kind === "sample" && `${run(next)}` === `${run()}`;
    return { ...control, disabled, index, count: names.length, options: names, text: names[index], fixed: true };
  };
  const state = { alt: recording.alt, geometry: recording.geometry, interval, error: "", stills: {} };
  for (const [name, { image, corner }] of Object.entries(recording.stills))
    state.stills[name] = { image: bytes(image), corner };
  const listeners = new EventTarget();
  const answer = async ({ events, batch }) => {
    events.forEach(handle);
    const [cursor, numbers] =
      gestureAt === null ? [null, run()[frameAt][1]] : recording.gesture[gestureAt];
    const marks = await Promise.all(numbers.map((number) => readMark(recording, number)));
    const changes = {
      frame: { size: recording.size, marks, glyphs: recording.glyphs, cursor },
      controls: [
        ...recording.controls.map(describe),
        ...buttons.map(({ label, primary }) => ({ kind: "button", label: label(), primary })),
      ],
      playing: playing || (gestureAt !== null && gestureAt < recording.gesture.length - 1),
      answered: batch,
    };
    const changed = Object.keys(changes).filter((key) => changes[key] !== state[key]);
    Object.assign(state, changes);
    for (const key of changed) listeners.dispatchEvent(new Event(`change:${key}`));
  };
  const on = (name, listener) => listeners.addEventListener(name, listener);
  return answer({ events: [] }).then(() => ({ get: (key) => state[key], on, send: answer }));
}

function caption({ gesture, needsPython, together }) {
  const open = "open this lesson with mlcourse lab.";
  if (gesture.length) return `Dragging and drawing need Python. To try them, ${open}`;
  if (needsPython) return `Only these examples were recorded. To try your own, ${open}`;
  return together ? "" : `Here one control moves at a time. To combine them, ${open}`;
}

// A page on the disk may not fetch a file, but it may run one, and each recording calls this.
window.playRecording = async (name, base64) => {
  const figure = document.getElementById(name);
  const recording = await unzip(base64);
  const [model, el] = [await replay(recording), make("div")];
  figure.querySelector(".paper").replaceWith(el);
  figure.querySelector("figcaption").textContent = caption(recording);
  showDemo({ model, el });
};

const nearby = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) continue;
      nearby.unobserve(target);
      const { wide, narrow } = target.dataset;
      document.head.append(make("script", { src: (target.clientWidth < 600 && narrow) || wide }));
    }
  },
  { rootMargin: "600px" },
);
document.querySelectorAll("figure[data-wide]").forEach((figure) => nearby.observe(figure));

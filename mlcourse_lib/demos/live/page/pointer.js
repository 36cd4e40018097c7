// Turns mouse, touch and keyboard input into pointer events.
// Positions are fractions of the figure, with y upwards.

const KEY_HELP = "Arrow keys move the ring. Space presses or lets go.";
const POINTS_HELP = "N goes to the next point. Space picks it up or puts it down. Arrow keys move.";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const KEY_STEP = 0.02;

function placeCursor(cursor, place, held) {
  cursor.classList.toggle("live-shown", !!place);
  cursor.classList.toggle("live-held", !!held);
  if (place) cursor.style.inset = `auto auto ${100 * place[1]}% ${100 * place[0]}%`;
}

// Adds the element that takes input over one axes. Returns a function that repositions it.
function addTarget(frame, target, model, post) {
  const area = frame.appendChild(make("div", { className: "live-target", tabIndex: 0 }));
  const [cursor, help] = [".live-cursor", ".live-keys"].map((name) => frame.querySelector(name));
  const handles = () => model.get("handles")[target];
  const box = () => model.get("geometry").targets[target];
  const inside = ([x, y]) => {
    const [left, bottom, right, top] = box();
    return [Math.max(left, Math.min(right, x)), Math.max(bottom, Math.min(top, y))];
  };
  area.role = "application";
  area.ariaLabel = handles().length ? POINTS_HELP : KEY_HELP;

  let held = null;
  const report = (kind, event) => {
    const { left, bottom, width, height } = frame.getBoundingClientRect();
    const position = inside([(event.clientX - left) / width, (bottom - event.clientY) / height]);
    post({ kind, target, position, shift: event.shiftKey });
  };
  area.onmousedown = (event) => {
    event.preventDefault(); // The keys stay with the page.
    event.stopPropagation(); // Shift would select notebook cells.
  };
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

  let [position, pressed, visited] = [null, false, 0];
  const press = (down, shift = false) => {
    if (down !== pressed) post({ kind: down ? "down" : "up", target, position, shift });
    pressed = down;
  };
  area.onfocus = () => {
    const [left, bottom, right, top] = box();
    position = handles()[visited] ?? [(left + right) / 2, (bottom + top) / 2];
    help.textContent = area.ariaLabel;
    placeCursor(cursor, position, false);
  };
  area.onblur = () => {
    press(false);
    placeCursor(cursor, null);
  };
  area.onkeydown = (event) => {
    const { key, shiftKey: shift } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in ARROWS) {
      const [[left, bottom, right, top], [x, y], [across, up]] = [box(), position, ARROWS[key]];
      const [width, height] = [right - left, top - bottom];
      position = inside([x + across * KEY_STEP * width, y + up * KEY_STEP * height]);
      if (pressed) post({ kind: "move", target, position, shift });
    } else if (key === " " || (key === "Enter" && !shift)) press(!pressed, shift);
    else if (key.toLowerCase() === "n" && handles().length) {
      press(false);
      visited = (visited + (shift ? -1 : 1) + handles().length) % handles().length;
      position = handles()[visited];
    } else return;
    event.preventDefault();
    placeCursor(cursor, position, pressed);
  };

  return () => {
    const [left, bottom, right, top] = box();
    area.style.inset = [1 - top, 1 - right, bottom, left].map((side) => `${100 * side}%`).join(" ");
  };
}

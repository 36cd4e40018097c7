// Builds HTML inputs for the controls that page_controls.py describes.

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function optionButtons(options, send) {
  return options.map((name, i) => make("button", { onclick: () => send("set", i) }, name));
}

function markChosen(buttons, index) {
  buttons.forEach((button, i) => button.setAttribute("aria-pressed", i === index));
}

// Each kind returns its elements, and a function that shows a state from the kernel. `settled` says
// whether the kernel has answered every event: until then, a control stays where the reader put it.
const CONTROLS = {
  slider({ label, count }, send) {
    const range = make("input", { type: "range", min: 0, max: count - 1, ariaLabel: label });
    const readout = make("input", { type: "text", className: "live-readout" });
    readout.ariaLabel = `${label}: type a value`;
    let [shown, typing] = ["", false];
    range.oninput = () => send("set", range.valueAsNumber);
    readout.onfocus = readout.onclick = () => void (typing || readout.select());
    readout.oninput = () => (typing = true);
    readout.addEventListener("keydown", ({ key }) => key === "Enter" && readout.onblur());
    readout.onblur = () => {
      const [typed, changed] = [readout.value, typing];
      [readout.value, typing] = [shown, false];
      if (changed) send("type", typed);
    };
    const show = ({ index, text }, settled) => {
      if (settled) range.value = index;
      range.ariaValueText = shown = text;
      if (!typing) readout.value = text;
      if (text.length > 6) readout.style.minWidth = `${text.length + 1}ch`;
    };
    return [[make("span", {}, label), range, readout], show];
  },

  choice({ label, options }, send) {
    const buttons = optionButtons(options, send);
    return [[make("span", {}, label), ...buttons], ({ index }) => markChosen(buttons, index)];
  },

  menu({ label, options }, send) {
    const menu = make("select", { ariaLabel: label }, ...options.map((name) => new Option(name)));
    menu.onchange = () => send("set", menu.selectedIndex);
    const show = ({ index }, settled) => settled && (menu.selectedIndex = index);
    return [[make("span", {}, label), menu], show];
  },

  checkbox({ label }, send) {
    const box = make("input", { type: "checkbox", onchange: () => send("set", box.checked ? 1 : 0) });
    const show = ({ index }, settled) => settled && (box.checked = index > 0);
    return [[make("label", { className: "live-control" }, box, label)], show];
  },

  text({ label, options, fixed }, send) {
    const box = make("input", { type: "text", ariaLabel: label, readOnly: !!fixed });
    Object.assign(box, { spellcheck: false, autocapitalize: "none" });
    box.oninput = () => send("type", box.value);
    const buttons = optionButtons(options, send);
    const show = ({ index, text }, settled) => {
      if (settled && box.value !== text) box.value = text;
      markChosen(buttons, index);
    };
    return [[make("span", {}, label), box, ...buttons], show];
  },

  sample({ label }, send) {
    let seed = 0;
    const button = make("button", { onclick: () => send("set", ++seed) }, label);
    return [[button], ({ index }, settled) => settled && (seed = index)];
  },

  button({ primary }, send) {
    const button = make("button", { onclick: () => send("press") });
    button.classList.toggle("live-primary", !!primary);
    return [[button], ({ label }) => button.textContent !== label && (button.textContent = label)];
  },
};

// Fills the bar, and gives a function that brings it up to date.
function addControls(bar, post) {
  const made = [];
  return (states, settled) =>
    states.forEach((state, control) => {
      if (!state) return;
      const { kind, label, count, options, disabled } = state;
      const shape = JSON.stringify(kind === "button" || [label, count, options, disabled]);
      if (made[control]?.shape !== shape) {
        const [parts, show] = CONTROLS[kind](state, (kind, to) => post({ kind, control, to }));
        // Buttons in a row stay together.
        const joins = kind === "button" && states[control - 1]?.kind === kind;
        const box = joins ? made[control - 1].box : make("div", { className: "live-control" });
        box.append(...parts);
        if (kind === "choice") Object.assign(box, { role: "group", ariaLabel: label });
        if (disabled) for (const part of box.querySelectorAll("*")) part.disabled = true;
        if (made[control]) made[control].box.replaceWith(box);
        else bar.append(box);
        made[control] = { shape, box, show };
      }
      made[control].show(state, settled);
    });
}

// The presenter's window: the audience's slide, the next one, the lesson's prose and a clock.

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

// Prose belongs to the slide before it, unless it opens the section of the slide after it.
function notesFor(slides) {
  // Voilà typesets the maths in each .jp-MarkdownOutput.
  const notes = slides.map(() => element("div", "jp-RenderedHTMLCommon jp-MarkdownOutput"));
  let [current, opening] = [0, false];
  for (const part of document.querySelectorAll(".slide, .lecture-note")) {
    if (part.matches(".slide")) {
      [current, opening] = [slides.indexOf(part), false];
      notes[current].append(...[...part.querySelectorAll("details")].map((d) => d.cloneNode(true)));
    } else {
      opening ||= !!part.content.querySelector("h1, h2, h3");
      notes[Math.min(current + opening, slides.length - 1)].append(part.content);
    }
  }
  for (const note of notes) for (const fold of note.querySelectorAll("details")) fold.open = true;
  return notes;
}

function clock() {
  const [time, elapsed] = [element("time", ""), element("button", "")];
  const restart = () => share({ began: Date.now() });
  const tick = () => {
    time.textContent = new Date().toLocaleTimeString([], { timeStyle: "short" });
    const seconds = Math.floor((Date.now() - shared().began) / 1000);
    elapsed.textContent = `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
  };
  if (!shared().began) restart();
  Object.assign(elapsed, { title: "Time so far. Click to start again." });
  elapsed.onclick = () => (restart(), tick(), elapsed.blur());
  setInterval(tick, 1000);
  tick();
  return element("div", "presenter-clock", elapsed, time);
}

// Gives a function that shows the notes of one slide, and the view that comes next.
function addPresenter(slides) {
  document.body.classList.add("presenter");
  const [notes, next] = [notesFor(slides), element("div", "presenter-next")];
  const pane = element("aside", "presenter-notes", ...notes);
  slides[0].before(pane, next, clock());
  let noted = null;
  return (current, [slide, block]) => {
    notes.forEach((note, k) => (note.hidden = k !== current));
    if (noted !== current) [noted, pane.scrollTop] = [current, 0];
    if (!slides[slide]) return next.replaceChildren("The end");
    const copy = slides[slide].cloneNode(true);
    copy.inert = true;
    next.replaceChildren(copy);
    const canvases = slides[slide].querySelectorAll("canvas");
    copy.querySelectorAll("canvas").forEach((canvas, k) => {
      canvas.getContext("2d").drawImage(canvases[k], 0, 0);
    });
    layOut(copy, block);
  };
}

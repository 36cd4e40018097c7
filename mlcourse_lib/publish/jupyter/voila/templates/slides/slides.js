resumeAtOnce();
const slides = [];
for (const cell of document.querySelectorAll(".lecture-cell")) {
  if (cell.matches(".starts-slide") || !slides.length) {
    slides.push(element("section", "slide", element("div", "")));
    cell.before(slides.at(-1));
  } else if (slides.at(-1).firstChild.lastChild.matches(".asks")) cell.classList.add("waits");
  slides.at(-1).firstChild.append(cell);
}
const folds = slides.flatMap((slide) => [...slide.querySelectorAll("details")]);
const [section, back, counter, forward, present] = document.querySelector(".lecture-nav").children;
const isPresenter = new URLSearchParams(location.search).has("presenter");
const showPresenter = isPresenter && addPresenter(slides);
document.body.dataset.toWake = "Reload this page, or start mlcourse present again.";

// Where the lecture is: a slide, and a block that is on show. `screen` is the audience's.
let [current, block, views, screen] = [0, 0, null, null];

function neighbour(step) {
  const entry = views.entries[views.index + step];
  return entry === undefined ? [current + step, step > 0 ? 0 : Infinity] : [current, entry];
}

function fit() {
  const [width, height] = screen ?? [innerWidth, innerHeight];
  const style = document.body.style;
  style.setProperty("--w", `${width}px`);
  style.setProperty("--h", `${height}px`);
  style.setProperty("--main", Math.min((0.6 * innerWidth) / width, (0.58 * innerHeight) / height));
  views = layOut(slides[current], block);
  const more = views.index < views.entries.length - 1;
  counter.value = `${current + 1}${more ? "…" : ""} / ${slides.length}`;
  if (showPresenter) showPresenter(current, neighbour(1));
}

function show(slide, at) {
  if (slide !== current) for (const clip of document.querySelectorAll("audio, video")) clip.pause();
  [current, block] = [slide, Math.min(at, blocksOf(slides[slide]).length || 99)];
  slides.forEach((slide, k) => (slide.inert = k !== current));
  section.textContent = slides[current].querySelector(".lecture-cell").dataset.section;
  fit();
}

// Each slide is an entry in the history, so that Back goes back one.
function go(slide, at, tell = true) {
  if (!slides[slide]) return;
  const record = slide === current ? "replaceState" : "pushState";
  show(slide, at);
  history[record](null, "", `#${current + 1}${block ? `.${block}` : ""}`);
  if (tell) share({ place: [current, block] });
}

function followAddress() {
  const [slide, at] = location.hash.slice(1).split(".").map((number) => parseInt(number) || 0);
  show(Math.max(0, Math.min(slides.length, slide) - 1), Math.max(0, at ?? 0));
}

const openPresenter = () => {
  const address = new URL(location);
  address.searchParams.set("presenter", "");
  open(address, "presenter", "popup,width=1280,height=800");
};
const KEYS = {
  ArrowRight: () => go(...neighbour(1)),
  ArrowLeft: () => go(...neighbour(-1)),
  Home: () => go(0, 0),
  End: () => go(slides.length - 1, 0),
  a: () => slides[current].querySelectorAll("details").forEach((fold) => (fold.open = !fold.open)),
  b: () => share({ blank: document.body.classList.toggle("blank") }),
  f: () =>
    document.fullscreenElement
      ? document.exitFullscreen()
      : document.documentElement.requestFullscreen(),
  p: () => isPresenter || openPresenter(),
};
const SAME_AS = { " ": "ArrowRight", PageDown: "ArrowRight", PageUp: "ArrowLeft", ".": "b" };

// A control keeps the keys that it uses. A clicker's Page Up and Page Down always turn.
function isTaken({ key, target }) {
  if (key.startsWith("Page")) return false;
  const typed = "input:not([type=checkbox], [type=range]), select, textarea, [contenteditable]";
  if (target.closest(`${typed}, .live-target`)) return true;
  if (key === " ") return target.closest("button, summary, [type=checkbox], audio, video");
  return key.length > 1 && target.closest("[type=range], [role=slider], audio, video");
}

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "Escape") return target.blur?.();
  const action = KEYS[SAME_AS[key] ?? (key.length === 1 ? key.toLowerCase() : key)];
  if (!action || isTaken(event)) return;
  event.preventDefault();
  event.stopPropagation();
  action();
}, { capture: true });

// While a clip's own buttons have the focus, the page hears no key at all.
for (const kind of ["play", "pause", "seeked", "volumechange", "ratechange"])
  addEventListener(kind, ({ target }) => target.blur(), { capture: true });

addEventListener("toggle", ({ target }) => {
  if (!folds.includes(target)) return;
  const [open, fold] = [new Set(shared().open), folds.indexOf(target)];
  const isOwnChange = open.has(fold) !== target.open;
  if (isOwnChange) share({ open: target.open ? [...open, fold] : [...open].filter((k) => k !== fold) });
  // If the slide must now be split, stay with the answer.
  const holder = blocksOf(slides[current]).findIndex((block) => block.contains(target));
  fit();
  if (isOwnChange && target.open && target.closest(".other-page") && holder >= 0) go(current, holder);
}, { capture: true });

// Brings this window in line with what the windows share.
function follow() {
  const { place, blank = false, open = [] } = shared();
  document.body.classList.toggle("blank", blank);
  folds.forEach((fold, k) => (fold.open = open.includes(k)));
  if (place) go(...place, false);
}
addEventListener("storage", follow);

const click = (action) => ({ target }) => (action(), target.blur());
[back.onclick, forward.onclick, present.onclick] = [KEYS.ArrowLeft, KEYS.ArrowRight, KEYS.p].map(click);
addEventListener("popstate", () => (followAddress(), go(current, block)));
// Maths, fonts and demos arrive after the slide does.
let refit = null;
const fitSoon = () => (cancelAnimationFrame(refit), (refit = requestAnimationFrame(fit)));
const growth = new ResizeObserver(fitSoon);
slides.forEach((slide) => growth.observe(slide.firstChild));
const redrawn = new MutationObserver((changes) => {
  if (changes.some(({ target }) => slides[current + 1]?.contains(target))) fitSoon();
});
if (isPresenter) slides.forEach((s) => redrawn.observe(s, { subtree: true, attributeFilter: ["data-frames"] }));
document.fonts.addEventListener("loadingdone", fitSoon);

followAddress();
if (!shared().place) share({ place: [current, block] });
follow();
const failed = slides.findIndex((slide) => slide.querySelector("[data-failed]"));
if (failed >= 0) show(failed, Infinity);
electLeader(isPresenter, (size) => {
  screen = isPresenter ? size : null;
  fit();
});

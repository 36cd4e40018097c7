// Formulas that fit, the list of sections, and search.

const LEAST_FORMULA = 0.72;

// A wide formula shrinks while it stays legible. After that it scrolls, and says so.
function fitFormulas() {
  const boxes = [...document.querySelectorAll(".MathJax")].map((formula) => {
    const box = formula.closest(".MathJax_Display") ?? formula;
    box.classList.remove("scrolls");
    box.style.fontSize = "";
    return [box, formula.querySelector(".math")];
  });
  const measured = boxes.map(([box, maths]) => {
    const line = box.matches("div") ? box : box.closest("p, li, td, summary, div");
    return [box, (line.clientWidth - 4) / maths.getBoundingClientRect().width];
  });
  for (const [box, scale] of measured) {
    if (!(scale > 0 && scale < 1)) continue;
    if (box.matches("div")) box.style.fontSize = `${Math.max(LEAST_FORMULA, scale)}em`;
    box.classList.toggle("scrolls", scale < LEAST_FORMULA || !box.matches("div"));
  }
}
window.MathJax?.Hub.Queue(() => {
  fitFormulas();
  document.body.dataset.typeset = true;
  addEventListener("resize", fitFormulas);
  addEventListener("toggle", ({ target }) => target.closest("article") && fitFormulas(), true);
  document.querySelector(":target")?.scrollIntoView(); // Typesetting has moved it.
});

const menu = document.querySelector(".contents details");
const roomy = matchMedia("(min-width: 60rem)");
(roomy.onchange = () => (menu.open = roomy.matches))();
menu.addEventListener("click", ({ target }) => target.closest("a") && roomy.onchange());

const [query, found] = document.querySelector("search").children;
const plain = (text) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "");

function search() {
  const words = plain(query.value).split(/\s+/).filter(Boolean);
  if (!words.length || !window.SECTIONS) return found.replaceChildren();
  const score = ({ title, text }) => {
    const counts = words.map((w) => plain(text).split(w).length - 1 + 20 * plain(title).includes(w));
    return counts.every(Boolean) ? counts.reduce((a, b) => a + b) : 0;
  };
  const best = SECTIONS.map((section) => [score(section), section]).filter(([points]) => points);
  const links = best.sort(([a], [b]) => b - a).slice(0, 12).map(([, section]) => {
    const at = Math.max(0, plain(section.text).indexOf(words[0]) - 30);
    const extract = make("small", {}, `${section.lesson}: …${section.text.slice(at, at + 90)}…`);
    return make("a", { href: section.href }, section.title, extract);
  });
  found.replaceChildren(...(links.length ? links : [make("p", {}, "Nothing found.")]));
}
query.oninput = search;
query.addEventListener("keydown", ({ key }) => key === "Enter" && found.querySelector("a")?.click());
const loadSections = () => document.head.append(make("script", { src: "search.js", onload: search }));
query.addEventListener("focus", loadSections, { once: true });

// Formulas and tables that fit, and the list of sections.

const LEAST_FORMULA = 0.72;

// A wide formula shrinks while it stays legible. After that it scrolls and says so, as a table does.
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
  for (const table of document.querySelectorAll("article table")) {
    table.classList.toggle("scrolls", table.scrollWidth > table.clientWidth + 1);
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

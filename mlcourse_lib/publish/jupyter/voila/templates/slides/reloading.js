// Voilà takes a while to start, and only then sets the maths. A reloaded window does not wait: it
// shows the prose as it was last set, with a picture for each demo until the live one arrives.

const { kernelId } = JSON.parse(document.getElementById("jupyter-config-data").textContent);

function resumeAtOnce() {
  const prose = [...document.querySelectorAll(".lecture-cell .jp-RenderedMarkdown")];
  const saved = JSON.parse(sessionStorage.deck ?? "{}");
  if (saved.kernelId === kernelId && saved.prose.length === prose.length) {
    prose.forEach((cell, k) => (cell.innerHTML = saved.prose[k]));
    document.head.append(element("style", "", saved.style));
    document.getElementById("loading").remove();
    document.getElementById("rendered_cells").style.display = "";
    return;
  }
  addEventListener("pagehide", () => {
    const rules = document.getElementById("MJX-CHTML-styles")?.sheet.cssRules;
    if (!rules) return;
    const style = [...rules].map((rule) => rule.cssText).join("\n");
    const deck = { kernelId, style, prose: prose.map((cell) => cell.innerHTML) };
    sessionStorage.deck = JSON.stringify(deck);
  });
}

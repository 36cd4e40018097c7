(() => {
  const slides = [];
  for (const cell of document.querySelectorAll(".lecture-cell")) {
    if (cell.matches(".starts-slide") || !slides.length) {
      const slide = Object.assign(document.createElement("section"), { className: "slide" });
      slide.append(document.createElement("div"));
      cell.before(slide);
      slides.push(slide);
    }
    slides.at(-1).firstChild.append(cell);
  }
  const [section, back, counter, forward] = document.querySelector(".lecture-nav").children;
  let current = 0;

  // Shrinks a full slide until it fits. Past the least legible size it scrolls.
  function fit() {
    const slide = slides[current];
    for (let percent = 100; percent >= 55; percent -= 5) {
      slide.style.setProperty("--scale", percent / 100);
      if (slide.scrollHeight <= slide.clientHeight) break;
    }
  }

  function show(index) {
    current = Math.max(0, Math.min(slides.length - 1, index));
    slides.forEach((slide, k) => (slide.inert = k !== current));
    const headings = slides.slice(0, current + 1).map((slide) => slide.querySelector("h1, h2"));
    section.textContent = headings.findLast(Boolean)?.textContent.replace("¶", "") ?? "";
    counter.value = `${current + 1} / ${slides.length}`;
    history.replaceState(null, "", `#${current + 1}`);
    fit();
  }

  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key, target } = event;
    // A control keeps the keys that it uses. A clicker's Page Up and Page Down always turn.
    const taken =
      target.closest("input:not([type=checkbox]), select, textarea") ||
      target.closest(key === " " ? "button, summary, input" : "[role=slider]");
    if (key === "Escape") return target.blur();
    if (taken && !key.startsWith("Page")) return;
    const steps = { ArrowRight: 1, " ": 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };
    const step = { ...steps, Home: -Infinity, End: Infinity }[key];
    if (key === "f") document.documentElement.requestFullscreen();
    if (!step) return;
    event.preventDefault();
    event.stopPropagation();
    show(current + step);
  }, { capture: true });

  back.onclick = () => show(current - 1);
  forward.onclick = () => show(current + 1);
  const followAddress = () => show((parseInt(location.hash.slice(1)) || 1) - 1);
  addEventListener("hashchange", followAddress);
  addEventListener("resize", fit);
  const growth = new ResizeObserver(() => requestAnimationFrame(fit));
  slides.forEach((slide) => growth.observe(slide.firstChild));
  followAddress();
  const failed = slides.findIndex((slide) => slide.querySelector(".failed"));
  if (failed >= 0) show(failed);
})();

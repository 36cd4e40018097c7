// Shows a demo in `el`. `model` is the Canvas of canvas.py or, on the static site, its recording.

function showDemo({ model, el }) {
  el.classList.add("live-figure");
  el.innerHTML = `<style></style><div class="live-controls"></div>
    <div class="live-frame"><canvas role="img"></canvas><span class="live-night"></span>
      <span class="live-cursor"></span><div class="live-keys"></div>
      <div class="live-status" role="status"></div></div>
    <pre class="live-error" role="alert"></pre>`;
  const [style, bar, frame, error] = el.children;
  const [canvas, night, cursor, , status] = frame.children;
  if (model.get("still")) style.textContent = `.${model.get("still")} { display: none; }`;
  canvas.ariaLabel = model.get("alt");
  [canvas.width, canvas.height] = model.get("frame").size;

  const { post, settled, close } = eventQueue(model, status);
  const showControls = addControls(bar, post);
  const targets = model.get("geometry").targets.map((_, i) => addTarget(frame, i, model, post));
  // JupyterLab would take a control's keys as commands: d d deletes the cell.
  el.addEventListener("keydown", (event) => {
    const forNotebook = event.key === "Escape" || (event.key === "Enter" && event.shiftKey);
    if (!(forNotebook || event.ctrlKey || event.metaKey)) event.stopPropagation();
  });

  let [encoded, decoded, drawn, placed, count] = [null, null, null, null, 0];
  const place = () => {
    const [geometry, [width, height]] = [model.get("geometry"), model.get("frame").size];
    if (placed === geometry) return;
    placed = geometry;
    frame.style.setProperty("--width", `${geometry.width}px`);
    frame.style.setProperty("--aspect", width / height);
    night.style.clipPath = geometry.night;
    targets.forEach((move) => move());
  };
  const draw = async () => {
    if (encoded !== model.get("stills")) decoded = decodeLayers((encoded = model.get("stills")));
    const pending = decoded;
    const stills = await pending;
    if (pending !== decoded || drawn === model.get("frame")) return;
    place();
    drawFrame(canvas, (drawn = model.get("frame")), stills);
    if ("cursor" in drawn) placeCursor(cursor, drawn.cursor, true);
    canvas.dataset.frames = ++count;
  };

  // In a lecture, only the leading window sends ticks and sets the size of the picture.
  const isLeader = () => visible && !el.closest(".live-follower");
  let [timer, resizing, visible] = [null, null, false];
  const restartTimer = () => {
    clearInterval(timer);
    if (!visible || !model.get("playing")) return;
    timer = setInterval(() => isLeader() && post({ kind: "tick" }), 1000 * model.get("interval"));
  };
  // Asks for one canvas pixel for each screen pixel, which is both sharpest and quickest.
  const fit = () => {
    const geometry = model.get("geometry");
    if (!isLeader() || !frame.clientWidth) return;
    const narrow = el.clientWidth < geometry.narrowBelow;
    const same = narrow === geometry.narrow;
    const widest = geometry.widths[narrow ? 1 : 0];
    const width = same ? frame.clientWidth : Math.min(el.clientWidth, widest);
    const pixels = Math.round(width * devicePixelRatio);
    if (!same || Math.abs(pixels - model.get("frame").size[0]) > 2)
      post({ kind: "resize", pixels, narrow });
  };
  const fitSoon = () => {
    clearTimeout(resizing);
    resizing = setTimeout(fit, 120);
  };
  const refresh = () => showControls(model.get("controls"), settled());
  const showError = () => (error.textContent = model.get("error"));

  const visibilityObserver = new IntersectionObserver((entries) => {
    visible = entries.at(-1).isIntersecting;
    restartTimer();
    fitSoon();
  });
  const sizeObserver = new ResizeObserver(fitSoon);
  visibilityObserver.observe(frame);
  [el, frame].forEach((part) => sizeObserver.observe(part));
  addEventListener("live-leader", fitSoon);
  model.on("change:frame", draw);
  model.on("change:controls", refresh);
  model.on("change:answered", refresh);
  model.on("change:playing", restartTimer);
  model.on("change:error", showError);
  [place, refresh, showError, draw].forEach((start) => start());
  return () => {
    clearInterval(timer);
    clearTimeout(resizing);
    removeEventListener("live-leader", fitSoon);
    visibilityObserver.disconnect();
    sizeObserver.disconnect();
    close();
  };
}

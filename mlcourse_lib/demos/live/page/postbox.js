// One batch of events is with the kernel at a time. The rest wait here and cost one picture.

const PATIENCE = 2500; // Milliseconds without an answer, after which the reader is told.
const BUSY = "Python is busy. This demo will answer as soon as it can.";
const ASLEEP = "This demo is asleep: Python was restarted or has stopped.";
const SILENT = "Python is not answering. If no cell is running, this demo is asleep.";
const TO_WAKE = "To wake it, run the cells above and then this one.";

function replaces(event, last, waiting) {
  if (event.kind !== last?.kind || event.control !== last.control) return false;
  return event.kind === "move" ? waiting > 16 : event.kind !== "press";
}

function postbox(model, status) {
  // JupyterLab and Voilà let us ask the kernel's state. Colab and VS Code do not.
  const kernel = () => model.widget_manager?.kernel;
  // A kernel that has finished with a batch, and sent no answer, does not know this demo.
  const working = () =>
    kernel()?.connectionStatus === "connected" && kernel().status !== "dead" && finished !== awaited;
  const sender = Math.random().toString(36).slice(2);
  let [waiting, sent, awaited, finished, overdue, timer] = [[], 0, null, null, false, null];
  let touched = false;

  const worry = () => {
    const remedy = status.closest("[data-to-wake]")?.dataset.toWake ?? TO_WAKE;
    const text = working() ? BUSY : `${kernel() ? ASLEEP : SILENT} ${remedy}`;
    // A wait for a sharper picture, as in Run All, is not worth covering the picture for.
    const matters = touched || (kernel() && !working());
    if (matters && status.textContent !== text) status.textContent = text;
    [overdue, timer] = [true, setTimeout(worry, PATIENCE)];
  };
  const flush = () => {
    const [events, batch] = [waiting, `${sender} ${++sent}`];
    [waiting, awaited] = [[], batch];
    const status = ({ content }) => content.execution_state === "idle" && (finished = batch);
    timer ??= setTimeout(worry, PATIENCE);
    try {
      model.send({ events, batch, mlcourse: kernel() && "quiet" }, { iopub: { status } }); // quiet.py
    } catch {
      finished = batch; // The connection is closed, which `worry` will say.
    }
  };
  // After a long silence the batch may have been lost, so it is no use waiting for its answer.
  const nudge = () => (!awaited || (overdue && !working())) && flush();

  model.on("change:answered", () => {
    if (model.get("answered") !== awaited) return;
    clearTimeout(timer);
    if (overdue) status.textContent = "";
    [awaited, overdue, timer] = [null, false, null];
    if (waiting.length) flush();
    else touched = false;
  });
  model.on("comm_live_update", flush);
  kernel()?.connectionStatusChanged?.connect(flush);

  return {
    post(event) {
      if (replaces(event, waiting.at(-1), waiting.length)) waiting.pop();
      waiting.push(event);
      touched ||= event.kind !== "resize";
      if (event.kind !== "tick" || !overdue) nudge();
    },
    settled: () => !awaited,
    close() {
      clearTimeout(timer);
      kernel()?.connectionStatusChanged?.disconnect(flush);
    },
  };
}

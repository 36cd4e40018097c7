// Sends the reader's events to the kernel, one batch at a time. Events that come meanwhile wait
// here and go as the next batch, so that the kernel draws one picture for all of them.

const WARN_AFTER = 2500; // Milliseconds without an answer, after which the reader is told.
const BUSY = "Python is busy. This demo will answer as soon as it can.";
const ASLEEP = "This demo is asleep: Python was restarted or has stopped.";
const SILENT = "Python is not answering. If no cell is running, this demo is asleep.";
const TO_WAKE = "To wake it, run the cells above and then this one.";

// Whether a new event makes the last waiting one needless, as a slider's new position does.
function replaces(event, last, waiting) {
  if (event.kind !== last?.kind || event.control !== last.control) return false;
  return event.kind === "move" ? waiting > 16 : event.kind !== "press";
}

// Returns the queue. `status` is the element that tells the reader when no answer comes.
function eventQueue(model, status) {
  // JupyterLab and Voilà let us ask the kernel's state. Colab and VS Code do not.
  const kernel = () => model.widget_manager?.kernel;
  // A kernel that has finished with a batch, and sent no answer, does not know this demo.
  const isKernelWorking = () =>
    kernel()?.connectionStatus === "connected" && kernel().status !== "dead" && finished !== awaited;
  const sender = Math.random().toString(36).slice(2);
  let [waiting, sent, awaited, finished, overdue, timer] = [[], 0, null, null, false, null];
  let touched = false;

  const reportDelay = () => {
    const remedy = status.closest("[data-to-wake]")?.dataset.toWake ?? TO_WAKE;
    const text = isKernelWorking() ? BUSY : `${kernel() ? ASLEEP : SILENT} ${remedy}`;
    // A wait for a sharper picture, as in Run All, is not worth covering the picture for.
    const matters = touched || (kernel() && !isKernelWorking());
    if (matters && status.textContent !== text) status.textContent = text;
    [overdue, timer] = [true, setTimeout(reportDelay, WARN_AFTER)];
  };
  const flush = () => {
    const [events, batch] = [waiting, `${sender} ${++sent}`];
    [waiting, awaited] = [[], batch];
    const status = ({ content }) => content.execution_state === "idle" && (finished = batch);
    timer ??= setTimeout(reportDelay, WARN_AFTER);
    try {
      model.send({ events, batch, mlcourse: kernel() && "quiet" }, { iopub: { status } }); // quiet.py
    } catch {
      finished = batch; // The connection is closed, which `reportDelay` will say.
    }
  };
  // After a long silence the batch may have been lost, so it is no use waiting for its answer.
  const flushIfFree = () => (!awaited || (overdue && !isKernelWorking())) && flush();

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
      if (event.kind !== "tick" || !overdue) flushIfFree();
    },
    settled: () => !awaited,
    close() {
      clearTimeout(timer);
      kernel()?.connectionStatusChanged?.disconnect(flush);
    },
  };
}

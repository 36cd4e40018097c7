// What a lecture's windows agree on, and which of them is the projector.

// The place, the black screen, the open answers and the clock belong to one run of the lesson.
// They are stored, so that a window that opens or reloads joins the others.
function shared() {
  const stored = JSON.parse(localStorage.lecture ?? "{}");
  return stored.kernelId === kernelId ? stored : { kernelId };
}
const share = (change) => (localStorage.lecture = JSON.stringify({ ...shared(), ...change }));

// All windows show the same picture of a demo, so one of them leads and sets its size: an audience's
// window before the presenter's, then one in full screen, then the one with the most pixels.
// `onScreen` is told the size of the leading window.
function electLeader(isPresenter, onScreen) {
  const channel = new BroadcastChannel("slides");
  const [id, others] = [Math.random(), new Map()];
  const describe = () => ({
    id,
    rank: [!isPresenter, !!document.fullscreenElement, innerWidth * devicePixelRatio, id],
    size: [innerWidth, innerHeight],
  });
  const order = (a, b) => a.rank.map((value, k) => b.rank[k] - value).find(Boolean) ?? 0;
  const elect = () => {
    const [leader] = [describe(), ...others.values()].sort(order);
    document.body.classList.toggle("live-follower", leader.id !== id);
    onScreen(leader.size);
    dispatchEvent(new Event("live-leader"));
  };
  const announce = (more) => channel.postMessage({ ...describe(), ...more });
  channel.onmessage = ({ data }) => {
    if (data.closed) others.delete(data.id);
    else others.set(data.id, data);
    if (data.opened) announce();
    elect();
  };
  for (const kind of ["resize", "fullscreenchange"]) addEventListener(kind, () => (announce(), elect()));
  addEventListener("pagehide", () => announce({ closed: true }));
  announce({ opened: true });
  elect();
}

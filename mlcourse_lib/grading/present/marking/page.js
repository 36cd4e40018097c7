// Shows one answer at a time. All HTML in `data` has been sanitised; all else is set as text.

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const COMMENTS_OFFERED = 6, PREPARE_AFTER_MS = 40;
const view = { question: null, index: 0, names: !!data.student, asTyped: false, notice: "" };
const current = () => view.question.answers[view.index];
const store = new ChangeStore(data, showMark);
const leaveField = () => $("work").focus({ preventScroll: true });

const round = (points) => Math.round(points * 1e4) / 1e4;
const signed = (points) => (points < 0 ? `−${-points}` : `+${points}`);
const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;
const isUnmarked = ({ state, auto }) => (state.mark ? state.mark.stale : auto === null);
const sumOf = (ids, question) => question.items.filter((i) => ids.includes(i.id)).reduce((sum, i) => sum + i.points, 0);
const scoreOf = (mark, question) => {
  const points = sumOf(mark.items, question) + mark.adjustment;
  return round(mark.items.length ? Math.max(0, Math.min(question.points, points)) : points);
};

// The items that `a` ticks: the notebook's own, or else those that were added on this page.
function fullMarksItems({ items }) {
  const positive = items.filter((item) => item.points > 0);
  const written = positive.filter((item) => item.guide !== null);
  return (written.length ? written : positive).map((item) => item.id);
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function fragment(html) {
  const { content } = element("template", { innerHTML: html });
  for (const [tag, attribute] of [["img", "src"], ["a[download]", "href"], ["iframe", "data-pdf"]]) {
    for (const node of content.querySelectorAll(`${tag}[${attribute}^="file-"]`)) {
      const name = node.getAttribute(attribute);
      node.setAttribute(attribute, data.token ? store.address(name) : data.files[name]);
    }
  }
  for (const link of content.querySelectorAll("a:not([download])")) link.target = "_blank";
  return content;
}

// Showing

function go(question, index) {
  leaveField(); // first, so that a field is left on its own answer
  if (question !== view.question) showQuestion((view.question = question));
  view.index = index;
  view.notice = view.warning = "";
  history.replaceState(null, "", `#${current().key}`);
  showAnswer();
  showMark();
  $("work").scrollTop = $("marks").scrollTop = 0;
  scrollTo(0, 0);
  clearTimeout(view.timer);
  view.timer = setTimeout(prepareNext, PREPARE_AFTER_MS);
}

// Loads and decodes the next answer's pictures while this answer is being read.
function prepareNext() {
  const next = nextUnmarked();
  if (!next) return;
  const answer = next[0].answers[next[1]];
  view.next = { answer, content: document.importNode(fragment(answer.html), true) };
  for (const picture of view.next.content.querySelectorAll("img")) picture.decode().catch(() => {});
}

function showQuestion(question) {
  $("questions").selectedIndex = data.questions.indexOf(question);
  $("statement").replaceChildren(fragment(question.statement));
  $("model").replaceChildren(fragment(question.model));
  $("edit").hidden = !data.token || question.is_check;
  $("most").textContent = question.points;
  $("comment-label").textContent = question.is_check ? "Reason, which the student sees" : "Comment to the student";
  const rows = question.items.map((item, place) =>
    element("label", { className: "item" },
      element("kbd", {}, `${(place + 1) % 10}`),
      element("input", { type: "checkbox", onchange: () => toggle(item) }),
      element("span", {}, fragment(item.html)),
      element("b", {}, signed(item.points)),
      element("div", { className: "guide" }, fragment(item.guide ?? ""))));
  const words = question.is_check ? "A score that you give takes the place of the check's." : "This question has no rubric items.";
  const total = round(sumOf(fullMarksItems(question), question));
  if (!rows.length) rows.push(element("p", { className: "soft" }, `${words} A number key gives that score.`));
  else if (total && total !== question.points) {
    rows.push(element("p", { className: "notice" }, `These items add up to ${total}, and the question is worth ${question.points}.`));
  }
  $("items").replaceChildren(...rows);
}

function showAnswer() {
  const answer = current();
  const group = answer.mates.length ? `, by a group of ${answer.mates.length + 1}` : "";
  const place = data.student ? view.question.title : `Answer ${view.index + 1} of ${view.question.answers.length}`;
  $("which").textContent = view.names && answer.name ? `${place}${group}: ${answer.name}` : place + group;
  for (const frame of $("answer").querySelectorAll("iframe")) URL.revokeObjectURL(frame.src);
  const content = view.next?.answer === answer ? view.next.content : fragment(answer.html);
  view.next = null;
  $("answer").replaceChildren(view.asTyped ? element("pre", {}, answer.typed) : content);
  $("answer").querySelectorAll("iframe").forEach(showPdf);
  // A handed-in page, or a table that would be cut off, takes the question's column too.
  const main = document.querySelector("main");
  main.classList.remove("wide");
  const isCut = (node) => node.scrollWidth > node.clientWidth;
  const tables = [...$("answer").querySelectorAll("table, .outputs pre")];
  main.classList.toggle("wide", !!$("answer").querySelector(".attached") || tables.some(isCut));
  for (const table of tables.filter(isCut)) table.before(element("div", { className: "more" }, "Scroll sideways for more columns →"));
}

// The browser's own viewer gets a copy of the PDF, so that the PDF cannot read the token from its address.
async function showPdf(frame) {
  try {
    if (!navigator.pdfViewerEnabled) throw new Error("This browser is set not to show PDFs.");
    const response = await fetch(frame.dataset.pdf);
    if (!response.ok) throw new Error(await response.text());
    const copy = new Blob([await response.arrayBuffer()], { type: "application/pdf" });
    if (frame.isConnected) frame.src = `${URL.createObjectURL(copy)}#navpanes=0&pagemode=none&view=FitH`;
  } catch (error) {
    frame.replaceWith(element("p", { className: "notice" }, `This PDF is not shown. ${error.message} Its name above is a link to it.`));
  }
}

function showMark() {
  const { state: { mark, comment, flagged }, auto, extra, by, review } = current();
  const boxes = $("items").querySelectorAll("input");
  view.question.items.forEach((item, place) => (boxes[place].checked = !!mark?.items.includes(item.id)));
  const score = mark ? scoreOf(mark, view.question) : "";
  const isBeingTyped = document.activeElement === $("score") && [null, score].includes(typedScore());
  if (!isBeingTyped) $("score").value = score;
  $("score").placeholder = auto ?? "–";
  if ($("comment").value !== comment) $("comment").value = comment;

  const remarks = [];
  if (mark?.items.length && mark.adjustment) remarks.push(`adjusted by ${signed(mark.adjustment)}`);
  if (mark && by) remarks.push(by);
  if (auto !== null && view.question.is_check) remarks.push(`the check gives ${auto}`);
  else if (!mark) remarks.push(auto === null ? "not marked" : "0, since it is blank");
  if (extra) remarks.push(`${signed(extra)} extra credit`);
  $("by").textContent = remarks.join(" · ");
  $("flag").hidden = !flagged;
  $("review").hidden = !mark?.stale;
  let advice = "Mark it again, or press k to keep the mark.";
  if (view.question.is_check && auto !== null && auto !== score) {
    advice = `The mark is ${score}, and the check now gives ${auto}. Press u to take the check's score, or k to keep the mark.`;
  }
  if (extra) advice += ` It also has ${extra} of extra credit, which stays until you change it in Formgrader.`;
  $("review").textContent = `${review} ${advice}`;
  if (data.student) showOverview();
  showBank();
  showStatus();
}

// On one student's page: every part with its score, and the total.
function showOverview() {
  let total = 0, most = 0;
  const row = (title, score, points, properties) =>
    element("button", properties, element("span", {}, title), element("b", {}, `${score} / ${points}`));
  const rows = data.questions.map((question) => {
    const [answer] = question.answers, { mark } = answer.state;
    const score = isUnmarked(answer) ? null : round((mark ? scoreOf(mark, question) : answer.auto) + answer.extra);
    total += score ?? 0;
    most += question.points;
    const properties = { onclick: () => go(question, 0), ariaCurrent: `${question === view.question}` };
    return row(question.title + (mark ? " ✎" : ""), score ?? "–", question.points, properties);
  });
  const shown = JSON.stringify([view.question.key, rows.map((each) => each.textContent)]);
  if (shown !== view.overview) $("overview").replaceChildren(...rows, row("Before any late penalty", round(total), round(most), { disabled: true }));
  view.overview = shown;
}

function showBank() {
  const lines = $("comment").value.split("\n");
  const uses = new Map();
  for (const answer of view.question.answers.filter((answer) => answer !== current())) {
    for (const line of answer.state.comment.split("\n")) uses.set(line, (uses.get(line) ?? 0) + 1);
  }
  for (const line of view.question.comments) uses.set(line, uses.get(line) ?? 0);
  const begun = uses.has(lines.at(-1)) ? "" : lines.pop();
  const offered = [...uses.keys()]
    .filter((line) => line.trim() && !lines.includes(line) && line.toLowerCase().includes(begun.toLowerCase()))
    .sort((a, b) => uses.get(b) - uses.get(a))
    .slice(0, COMMENTS_OFFERED);
  const reuse = (line) => {
    change({ comment: [...lines.filter(Boolean), line].join("\n") });
    leaveField();
  };
  // Drawn again only when it differs, or a save would take the focus from it.
  const shown = JSON.stringify([current().key, lines, offered]);
  if (shown === view.bank) return;
  view.bank = shown;
  $("bank").replaceChildren(...offered.map((line) => element("button", { onclick: () => reuse(line) }, line)));
}

function showStatus() {
  const answers = data.student ? [...store.answers.values()] : view.question.answers;
  const done = answers.filter((answer) => !isUnmarked(answer)).length;
  Object.assign($("bar"), { max: answers.length, value: done });
  $("progress").textContent = `${done} of ${answers.length} marked`;

  const waiting = count(store.waiting.length, "change");
  if (!data.token) $("saving").textContent = store.waiting.length ? `${waiting} to download` : "Nothing to download";
  else if (store.refused.size || (store.failure && store.waiting.length)) $("saving").textContent = "Not saved";
  else $("saving").textContent = store.waiting.length ? "Saving…" : "All saved";

  const alerts = [...store.refused].map(refusalAlert);
  const button = element("button", { onclick: actions.d }, "Download them");
  if (store.failure && !store.waiting.length) alerts.push(element("p", {}, store.failure));
  else if (store.failure) {
    const kept = store.canStore ? "This browser keeps them, and tries again." : "Keep this page open.";
    alerts.push(element("p", {}, `Could not save ${waiting}. ${store.failure} ${kept}`, button));
  } else if (!data.token && !store.canStore) {
    alerts.push(element("p", {}, "This browser cannot keep your marks once the page is closed.", button));
  }
  if (view.warning) alerts.push(element("p", {}, view.warning));
  if (view.notice) alerts.push(element("p", { className: "good" }, view.notice));
  const shown = alerts.map((alert) => alert.textContent).join();
  if (shown !== view.alerts) $("alerts").replaceChildren(...alerts);
  view.alerts = shown;
}

function refusalAlert([key, reply]) {
  const [question, index] = find((answer) => answer.key === key);
  const button = (label, onclick) => element("button", { onclick }, label);
  const choices = reply.is_conflict
    ? [button("Keep mine", () => store.keepMine(key)), button("Keep theirs", () => store.keepTheirs(key))]
    : [button("Drop my change and reload", () => store.keepTheirs(key))];
  const words = `Answer ${index + 1} was not saved: ${reply.refusal}`;
  return element("p", {}, words, button("Show it", () => go(question, index)), ...choices);
}

// Marking

function change(fields) {
  if ("mark" in fields) current().by = "";
  view.warning = "";
  store.change(current(), fields, fields.mark ? scoreOf(fields.mark, view.question) : null);
  showMark();
}

function give(items, adjustment = 0) {
  change({ mark: { items: items.toSorted((a, b) => a - b), adjustment: round(adjustment), stale: false } });
}

const ticked = () => (current().state.mark?.items ?? []).filter((id) => view.question.items.some((i) => i.id === id));
const keptAdjustment = () => (current().state.mark?.items.length ? current().state.mark.adjustment : 0);

function toggle({ id }) {
  const items = ticked().includes(id) ? ticked().filter((other) => other !== id) : [...ticked(), id];
  // A rubric of deductions alone counts down from full marks.
  const isCountdown = view.question.items.every((item) => item.points <= 0);
  const start = isCountdown ? view.question.points : 0;
  give(items, (items.length && keptAdjustment()) || start);
}

function giveScore(points) {
  if (points <= view.question.points) give(ticked(), points - sumOf(ticked(), view.question));
}

// The number in the score box, or null if the box is empty or holds no possible score.
function typedScore() {
  const typed = $("score").value.trim().replace(",", ".");
  return /^(\d+\.?\d*|\.\d+)$/.test(typed) && Number(typed) <= view.question.points ? Number(typed) : null;
}

function find(isWanted) {
  const places = data.questions.flatMap((question) => question.answers.map((_, index) => [question, index]));
  const isHere = ([question, index]) => question === view.question && index === view.index;
  const after = places.findIndex(isHere) + 1;
  const found = [...places.slice(after), ...places.slice(0, after)].filter(([q, i]) => isWanted(q.answers[i]));
  return found.find(([question]) => question === view.question) ?? found[0];
}

const nextUnmarked = () => find(isUnmarked);

function say(notice) {
  view.notice = notice;
  showStatus();
}

function step(by) {
  const { questions } = data;
  if (data.student) return go(questions.at((questions.indexOf(view.question) + by) % questions.length), 0);
  const total = view.question.answers.length;
  go(view.question, (view.index + by + total) % total);
}

const goToQuestion = (question) => go(question, Math.max(0, question.answers.findIndex(isUnmarked)));

const actions = {
  Enter() {
    leaveField();
    const next = nextUnmarked();
    const last = data.token ? "You may close this page and stop the server." : "Press d, and send the file to the instructor.";
    if (next) go(...next);
    else if (data.student) step(1);
    else say(`Every answer is marked. ${last}`);
  },
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  a() {
    const items = fullMarksItems(view.question);
    give(items, items.length ? 0 : view.question.points);
  },
  x: () => give([]),
  u: () => change({ mark: null }),
  k: () => current().state.mark && give(ticked(), current().state.mark.adjustment),
  f: () => change({ flagged: !current().state.flagged }),
  s: () => $("score").select(),
  c: () => $("comment").focus(),
  n: () => ((view.names = !view.names), showAnswer()),
  t: () => ((view.asTyped = !view.asTyped), showAnswer()),
  q: () => goToQuestion(data.questions[(data.questions.indexOf(view.question) + 1) % data.questions.length]),
  d: () => (store.download(), showStatus()),
  e: () => data.token && !view.question.is_check && editRubric(),
  "/": () => ($("finder").showModal(), $("sought").select()),
  "?": () => $("keys").showModal(),
};

function pressNumber(digit) {
  const { items } = view.question;
  const place = (digit + 9) % 10;
  if (!items.length) giveScore(digit);
  else if (items[place]) {
    toggle(items[place]);
    $("items").children[place].scrollIntoView({ block: "nearest" });
  }
}

// Enter and the letter keys leave the score box, and then do what they do elsewhere.
function keyInScore(event) {
  const { key } = event;
  const isCommand = key.length === 1 && !/[\d.,]/.test(key) && !event.ctrlKey && !event.metaKey;
  if (!isCommand && key !== "Enter" && key !== "Escape") return;
  event.preventDefault();
  if (isCommand && !(key.toLowerCase() in actions)) return;
  leaveField();
  if (view.warning || key === "Escape") return;
  const { state, auto } = current();
  const needsReason = view.question.is_check && auto !== null && state.mark && !state.comment;
  if (key === "Enter" && needsReason) actions.c();
  else actions[isCommand ? key.toLowerCase() : key]();
}

function keyInComment(event) {
  const { key, target } = event;
  if (key === "Escape") leaveField();
  else if (key === "Enter" && (event.ctrlKey || event.metaKey)) actions.Enter();
  else if (target === $("comment") && key === "ArrowDown" && target.selectionEnd === target.value.length) {
    $("bank").firstChild?.focus();
  } else if (target.parentNode === $("bank") && key === "ArrowDown") target.nextSibling?.focus();
  else if (target.parentNode === $("bank") && key === "ArrowUp") (target.previousSibling ?? $("comment")).focus();
  else return;
  event.preventDefault();
}

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (document.querySelector("dialog[open]") || event.isComposing) return;
  if (target === $("score")) return keyInScore(event);
  if (target.matches("#comment, #bank *")) return keyInComment(event);
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "Enter" && target.matches("button, summary, a")) return;
  // By place too, since a French keyboard needs Shift for its digits.
  const digit = /^\d$/.exec(key) ?? (!(key in actions) && /(?<=^Digit)\d$/.exec(event.code));
  const action = digit ? () => pressNumber(Number(digit[0])) : actions[key.length > 1 ? key : key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || key.startsWith("Arrow")) action();
});

for (const button of document.querySelectorAll("[data-key]")) {
  button.onclick = () => (button.blur(), actions[button.dataset.key]());
}
// A PDF viewer takes the keys once it is clicked. They come back when the pointer leaves it.
const isInPdf = () => document.activeElement?.tagName === "IFRAME";
addEventListener("blur", () => setTimeout(() => ($("in-pdf").hidden = !isInPdf())));
addEventListener("pointermove", () => {
  if (isInPdf()) window.focus(), leaveField();
  $("in-pdf").hidden = true;
});
$("comment").oninput = () => change({ comment: $("comment").value.toWellFormed() });
$("score").oninput = () => typedScore() !== null && giveScore(typedScore());
$("score").onfocus = () => ((view.before = current().state.mark), (view.warning = ""));
$("score").onblur = () => {
  const typed = $("score").value.trim();
  if (typedScore() === null) {
    // "45" passes through "4", which must not stay as the mark.
    if (!isSame(view.before, current().state.mark)) change({ mark: view.before });
    if (typed) view.warning = `“${typed}” is not a score from 0 to ${view.question.points}, so the mark is as it was.`;
  }
  const { mark } = current().state;
  $("score").value = mark ? scoreOf(mark, view.question) : "";
  showMark();
};
$("questions").append(...data.questions.map((question) => new Option(question.title)));
$("questions").onchange = () => goToQuestion(data.questions[$("questions").selectedIndex]);

$("finder").onsubmit = () => {
  const sought = $("sought").value.trim().toLowerCase();
  const found = find((answer) => `${answer.name}\n${answer.typed}`.toLowerCase().includes(sought));
  if (found) go(...found);
  else say(`No answer has “${sought}”.`);
};

// The rubric

function addRow({ id = null, points = 1, text = "" } = {}) {
  const inputs = [
    element("input", { type: "number", step: "any", required: true, value: points, ariaLabel: "Points" }),
    element("input", { value: text, ariaLabel: "What students see" }),
  ];
  const read = () => ({ id, points: Number(inputs[0].value), text: inputs[1].value.trim() });
  $("rows").append(element("div", { read }, ...inputs));
  return inputs[1];
}

function editRubric() {
  $("rows").replaceChildren();
  (view.question.items.length ? view.question.items : [undefined]).forEach((item) => addRow(item));
  $("refusal").hidden = true;
  $("editor").showModal();
}

$("add").onclick = () => addRow().focus();
$("cancel").onclick = () => $("editor").close();
$("editor").onsubmit = async (event) => {
  event.preventDefault();
  const items = [...$("rows").children].map((row) => row.read()).filter((item) => item.text);
  const before = plainItems(view.question);
  try {
    if (store.changes.size) throw new Error("Some marks are not saved yet. Try again when they are.");
    await store.post("rubric", { question: view.question.key, before, items });
    store.reload();
  } catch (error) {
    Object.assign($("refusal"), { hidden: false, textContent: error.message });
  }
};

// Starting

addEventListener("beforeunload", (event) => {
  if (store.waiting.length && (store.failure || !store.canStore)) event.preventDefault();
});
$("signing").onclose = () => ($("marker").value.trim() ? store.sign($("marker").value.trim()) : $("signing").showModal());
go(...(find((answer) => `#${answer.key}` === location.hash) ?? nextUnmarked() ?? [data.questions[0], 0]));
if (!store.marker) $("signing").showModal();
store.sync();

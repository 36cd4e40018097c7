// Shows one answer at a time. All HTML in `data` has been sanitised; all else is set as text.

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const COMMENTS_OFFERED = 6;
const view = { question: null, index: 0, names: false, asTyped: false, notice: "" };
const current = () => view.question.answers[view.index];
const keeper = new Keeper(data, (answer) => (answer === current() ? showMark() : showStatus()));

const round = (points) => Math.round(points * 1e4) / 1e4;
const signed = (points) => (points < 0 ? `−${-points}` : `+${points}`);
const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;
const isUnmarked = ({ state, automatic }) => (state.mark ? state.mark.stale : !automatic);
const sumOf = (ids, question) => question.items.reduce((sum, i) => sum + ids.includes(i.id) * i.points, 0);
const scoreOf = (mark, question) => {
  const points = sumOf(mark.items, question) + mark.adjustment;
  return round(mark.items.length ? Math.max(0, Math.min(question.points, points)) : points);
};

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function fragment(html) {
  const { content } = element("template", { innerHTML: html });
  for (const [tag, attribute] of [["img", "src"], ["a[download]", "href"]]) {
    for (const node of content.querySelectorAll(`${tag}[${attribute}^="file-"]`)) {
      const name = node.getAttribute(attribute);
      node.setAttribute(attribute, data.token ? keeper.address(name) : data.files[name]);
    }
  }
  for (const link of content.querySelectorAll("a:not([download])")) link.target = "_blank";
  return content;
}

// Showing

function go(question, index) {
  $("work").focus({ preventScroll: true }); // first, so that a field is left on its own answer
  if (question !== view.question) showQuestion((view.question = question));
  view.index = index;
  view.notice = "";
  history.replaceState(null, "", `#${current().key}`);
  showAnswer();
  showMark();
  $("work").scrollTop = $("marks").scrollTop = 0;
  scrollTo(0, 0);
  // Fetched now, the next answer's pictures are there when it is.
  const next = nextUnmarked();
  if (next && data.token) view.ahead = document.importNode(fragment(next[0].answers[next[1]].html), true);
}

function showQuestion(question) {
  $("questions").selectedIndex = data.questions.indexOf(question);
  $("statement").replaceChildren(fragment(question.statement));
  $("model").replaceChildren(fragment(question.model));
  $("most").textContent = question.points;
  $("commenting").hidden = !question.takes_comments;
  const rows = question.items.map((item, place) =>
    element("label", { className: "item" },
      element("kbd", {}, `${(place + 1) % 10}`),
      element("input", { type: "checkbox", onchange: () => toggle(item) }),
      element("span", {}, fragment(item.html)),
      element("b", {}, signed(item.points)),
      element("div", { className: "guide" }, fragment(item.guide))));
  const none = element("p", { className: "soft" }, "This question has no rubric items. A number key gives that score.");
  $("items").replaceChildren(...(rows.length ? rows : [none]));
}

function showAnswer() {
  const answer = current();
  const group = answer.mates.length ? `, by a group of ${answer.mates.length + 1}` : "";
  const place = `Answer ${view.index + 1} of ${view.question.answers.length}${group}`;
  $("which").textContent = view.names && answer.name ? `${place}: ${answer.name}` : place;
  $("answer").replaceChildren(view.asTyped ? element("pre", {}, answer.typed) : fragment(answer.html));
}

function showMark() {
  const { state: { mark, comment, flagged }, automatic, by, review } = current();
  const boxes = $("items").querySelectorAll("input");
  view.question.items.forEach((item, place) => (boxes[place].checked = !!mark?.items.includes(item.id)));
  if (document.activeElement !== $("score")) $("score").value = mark ? scoreOf(mark, view.question) : "";
  if ($("comment").value !== comment) $("comment").value = comment;
  const adjusted = mark?.items.length && mark.adjustment ? `adjusted by ${signed(mark.adjustment)}` : "";
  $("by").textContent = mark ? [adjusted, by].filter(Boolean).join(" · ") : automatic || "not marked";
  $("flag").hidden = !flagged;
  $("review").hidden = !mark?.stale;
  $("review").textContent = `${review} Mark it again, or press k to keep the mark.`;
  showBank();
  showStatus();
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
    $("work").focus({ preventScroll: true });
  };
  // Drawn again only when it differs, or a save would take the focus from it.
  const shown = JSON.stringify([current().key, lines, offered]);
  if (shown === view.bank) return;
  view.bank = shown;
  $("bank").replaceChildren(...offered.map((line) => element("button", { onclick: () => reuse(line) }, line)));
}

function showStatus() {
  const { answers } = view.question;
  const done = answers.filter((answer) => !isUnmarked(answer)).length;
  Object.assign($("bar"), { max: answers.length, value: done });
  $("progress").textContent = `${done} of ${answers.length} marked`;

  const waiting = count(keeper.waiting.length, "change");
  if (!data.token) $("saving").textContent = keeper.waiting.length ? `${waiting} to download` : "Nothing to download";
  else if (keeper.failure || keeper.refused.size) $("saving").textContent = "Not saved";
  else $("saving").textContent = keeper.waiting.length ? "Saving…" : "All saved";

  const alerts = [...keeper.refused].map(refusalAlert);
  const button = element("button", { onclick: actions.d }, "Download them");
  if (keeper.failure) {
    const kept = keeper.canStore ? "This browser keeps them, and tries again." : "Keep this page open.";
    alerts.push(element("p", {}, `Could not save ${waiting}. ${keeper.failure} ${kept}`, button));
  } else if (!data.token && !keeper.canStore) {
    alerts.push(element("p", {}, "This browser cannot keep your marks once the page is closed.", button));
  }
  if (view.notice) alerts.push(element("p", { className: "good" }, view.notice));
  const shown = alerts.map((alert) => alert.textContent).join();
  if (shown !== view.alerts) $("alerts").replaceChildren(...alerts);
  view.alerts = shown;
}

function refusalAlert([key, reply]) {
  const [question, index] = find((answer) => answer.key === key);
  const button = (label, onclick) => element("button", { onclick }, label);
  const choices = reply.is_conflict
    ? [button("Keep mine", () => keeper.keepMine(key)), button("Keep theirs", () => keeper.keepTheirs(key))]
    : [button("Drop my change and reload", () => keeper.keepTheirs(key))];
  const words = `Answer ${index + 1} was not saved: ${reply.refusal}`;
  return element("p", {}, words, button("Show it", () => go(question, index)), ...choices);
}

// Marking

function change(fields) {
  if ("mark" in fields) current().by = "";
  keeper.change(current(), fields);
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
  if (!(points >= 0 && points <= view.question.points)) return false;
  give(ticked(), points - sumOf(ticked(), view.question));
  return true;
}

function takeScore() {
  const typed = $("score").value.trim().replace(",", ".");
  const isFine = typed === "" || giveScore(Number(typed));
  $("score").setCustomValidity(isFine ? "" : `Give a score from 0 to ${view.question.points}.`);
  return isFine;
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
  const total = view.question.answers.length;
  go(view.question, (view.index + by + total) % total);
}

const goToQuestion = (question) => go(question, Math.max(0, question.answers.findIndex(isUnmarked)));

const actions = {
  Enter() {
    const next = nextUnmarked();
    const last = data.token ? "You may close this page and stop the server." : "Press d, and send the file to the instructor.";
    if (next) go(...next);
    else say(`Every answer is marked. ${last}`);
  },
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  a() {
    const items = view.question.items.filter((item) => item.points > 0 && !item.is_added).map((item) => item.id);
    const all = items.length ? items : view.question.items.filter((item) => item.points > 0).map((item) => item.id);
    give(all, Math.max(0, view.question.points - sumOf(all, view.question)));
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
  d: () => (keeper.download(), showStatus()),
  e: () => data.token && editRubric(),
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

function keyInField(event) {
  const { key, target } = event;
  const leave = () => $("work").focus({ preventScroll: true });
  if (key === "Escape") leave();
  else if (target === $("score") && key === "Enter") $("score").reportValidity() && actions.Enter();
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
  if (target.matches("#score, #comment, #bank *")) return keyInField(event);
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
$("comment").oninput = () => change({ comment: $("comment").value.toWellFormed() });
$("score").oninput = takeScore;
$("score").onfocus = () => (view.before = current().state.mark);
$("score").onblur = () => {
  // "45" passes through "4", which must not stay as the mark.
  const isVoid = !$("score").validity.valid || !$("score").value.trim();
  if (isVoid && !isSame(view.before, current().state.mark)) change({ mark: view.before });
  $("score").setCustomValidity("");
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
  const before = view.question.items.map(({ id, points, text }) => ({ id, points, text }));
  try {
    if (keeper.changes.size) throw new Error("Some marks are not saved yet. Try again when they are.");
    await keeper.post("rubric", { question: view.question.key, before, items });
    location.reload();
  } catch (error) {
    Object.assign($("refusal"), { hidden: false, textContent: error.message });
  }
};

// Starting

addEventListener("beforeunload", (event) => {
  if (keeper.waiting.length && (keeper.failure || !keeper.canStore)) event.preventDefault();
});
$("signing").onclose = () => ($("marker").value.trim() ? keeper.sign($("marker").value.trim()) : $("signing").showModal());
go(...(find((answer) => `#${answer.key}` === location.hash) ?? nextUnmarked() ?? [data.questions[0], 0]));
if (!keeper.marker) $("signing").showModal();
keeper.send();

// Asks the questions in `data-content`, and keeps the student's record in this browser only.
(() => {
  if (customElements.get("mlcourse-quiz")) return;
  const RECORD = "mlcourse-quiz";
  const RETURNS_AFTER = 3; // In revision, a missed question first comes back after this many others.

  // A browser may refuse storage. The record then lasts as long as the page.
  let record = {};
  function readRecord() {
    try { record = { ...record, ...JSON.parse(localStorage.getItem(RECORD)) }; } catch {}
    return record;
  }
  function remember(id, right) {
    readRecord()[id] = { right, at: Date.now() };
    try { localStorage.setItem(RECORD, JSON.stringify(record)); } catch {}
  }

  function make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  }
  const html = (innerHTML) => make("div", { innerHTML });
  const button = (label, onclick) => make("button", { type: "button", onclick }, label);
  const shuffled = (items) =>
    items.map((item) => [Math.random(), item]).sort(([a], [b]) => a - b).map(([, item]) => item);

  // Reads 0.6, 0,6, 3/5, 60% and 6e-1. Returns a number, or a sentence on what to type instead.
  function readNumber(typed) {
    const text = typed.normalize("NFKC").replace(/[−–]/g, "-").replace("⁄", "/").trim();
    if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(text)) {
      return `${text} could mean two things. Type ${text.replace(",", "")} or ${text.replace(",", ".")}.`;
    }
    const number = String.raw`[+-]?\s*(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?`;
    const match = text.match(new RegExp(`^(${number})(?:\\s*/\\s*(${number}))?\\s*(%)?$`, "i"));
    const read = (part) => Number(part.replace(/\s/g, "").replace(",", "."));
    const value = match ? read(match[1]) / read(match[2] ?? "1") / (match[3] ? 100 : 1) : NaN;
    return Number.isFinite(value) ? value : "Type one number, such as 0.6, 3/5 or 60%.";
  }

  // Each kind of variant has its fields, and a function that marks what is in them.
  function numberFields({ answer, tolerance, mistakes, instruction }) {
    const box = make("input", { type: "text", autocomplete: "off", size: 10 });
    const mark = () => {
      const value = readNumber(box.value);
      if (typeof value === "string") return { unread: value };
      const near = (target) => Math.abs(value - target) <= tolerance + 1e-9;
      return { right: near(answer), why: mistakes.find(([target]) => near(target))?.[1] };
    };
    return [[make("label", { className: "number" }, `${instruction} `, box)], mark];
  }
  function choiceFields({ options }) {
    const order = shuffled(options);
    const radios = order.map(() => make("input", { type: "radio", name: "option" }));
    const mark = () => {
      const chosen = order[radios.findIndex((radio) => radio.checked)];
      return chosen ? { right: chosen[1] === null, why: chosen[1] } : { unread: "Choose one option." };
    };
    return [order.map(([text], i) => make("label", { className: "option" }, radios[i], html(text))), mark];
  }

  class Quiz extends HTMLElement {
    async connectedCallback() {
      if (this.started) return; // A notebook detaches a cell that scrolls out of view.
      this.started = true;
      const bytes = Uint8Array.from(atob(this.dataset.content), (c) => c.charCodeAt(0));
      const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
      Object.assign(this, await new Response(stream).json());
      this.setAttribute("data-lm-suppress-shortcuts", "true");
      this.classList.add("tex2jax_ignore");
      this.lessons = new Set(this.questions.map((question) => question.lesson));
      this.withOptional = this.questions.every((question) => question.optional);
      this.card = make("form", {});
      this.progress = make("details", { className: "progress", open: this.mixed });
      this.replaceChildren(this.card, this.progress, this.settings());
      this.restart();
    }

    settings() {
      const tick = (label, checked, change) => {
        const onchange = ({ target }) => (change(target.checked), this.restart());
        return make("label", {}, make("input", { type: "checkbox", checked, onchange }), ` ${label}`);
      };
      const ticks = [...(this.mixed ? this.lessons : [])].map((lesson) =>
        tick(`Lesson ${lesson}`, true, (on) => this.lessons[on ? "add" : "delete"](lesson)));
      if (this.questions.some((question) => question.optional)) {
        ticks.push(tick("Include the optional sections", this.withOptional, (on) => (this.withOptional = on)));
      }
      return make("p", { className: "settings" }, ...ticks);
    }

    get chosen() {
      return this.questions.filter((q) => this.lessons.has(q.lesson) && (this.withOptional || !q.optional));
    }

    // Missed questions come first, then new ones, then those that were right longest ago.
    restart() {
      readRecord();
      const rank = ({ id }) => (!record[id] ? 1 : record[id].right ? record[id].at : 0);
      this.queue = (this.mixed ? shuffled(this.chosen) : this.chosen).sort((a, b) => rank(a) - rank(b));
      this.next();
    }

    next() {
      this.showProgress();
      if (this.queue.length) return this.ask(this.queue.shift());
      const again = button("Start again", () => this.restart());
      const words = this.chosen.length ? ["You have reached the end. ", again] : ["Choose a lesson below."];
      this.card.replaceChildren(make("p", {}, ...words));
    }

    ask(question) {
      question.asked = (question.asked ?? Math.floor(Math.random() * question.variants.length)) + 1;
      const variant = question.variants[question.asked % question.variants.length];
      const [fields, mark] = (variant.options ? choiceFields : numberFields)(variant);
      const verdict = make("div", { className: "verdict", role: "status" });
      const go = (step) => () => (step(), this.card.querySelector("input")?.focus());
      const onward = button("Skip", go(() => this.next()));
      const actions = make("p", { className: "actions" }, button("Check", () => check()), onward);
      const heading = make("p", { className: "topic" }, `${question.topic} · ${this.queue.length} more to come`);
      this.card.dataset.question = question.id;
      this.card.replaceChildren(heading, html(variant.text), ...fields, verdict, actions);
      let tried = false;
      // JupyterLab would take Enter for itself, so the form does not wait for a submit event.
      this.card.onkeydown = (event) => {
        event.stopPropagation();
        if (event.key !== "Enter" || !event.target.matches("input")) return;
        event.preventDefault();
        check();
      };
      const check = () => {
        const { unread, right, why } = mark();
        verdict.dataset.state = unread ? "unread" : right ? "right" : "wrong";
        if (unread) return verdict.replaceChildren(unread);
        if (!tried) this.count(question, right); // A second try has had help.
        tried = true;
        const answer = variant.options ? html(variant.options[0][0]) : variant.rounded;
        const solution = make("details", {}, make("summary", {}, "Show the solution"), html(variant.solution),
          make("div", { className: "answer" }, "Answer: ", answer));
        const told = right ? "" : html(why ?? "<p>Check each step, or compare your work with the solution.</p>");
        verdict.replaceChildren(make("strong", {}, right ? "Right." : "Not right yet."), told, solution,
          make("p", { className: "topic" }, `See ${question.pointer}.`));
        onward.textContent = "Next question";
        if (question.variants.length > 1 && actions.children.length === 2) {
          onward.before(button("Try new numbers", go(() => this.ask(question))));
        }
      };
    }

    count(question, right) {
      remember(question.id, right);
      this.queue = this.queue.filter((other) => other !== question);
      if (!right) {
        question.gap = question.gap ? 3 * question.gap : RETURNS_AFTER; // So that new questions get a turn.
        this.queue.splice(this.mixed ? question.gap : Infinity, 0, question);
      }
      this.showProgress();
    }

    showProgress() {
      const topics = new Map();
      for (const { id, lesson, topic } of this.chosen) {
        const name = this.mixed ? `${lesson} · ${topic}` : topic;
        topics.set(name, [...(topics.get(name) ?? []), record[id]?.right]);
      }
      const rows = [...topics].map(([name, results]) => {
        const [right, missed] = [true, false].map((state) => results.filter((r) => r === state).length);
        const words = `${right} of ${results.length}${missed ? `, ${missed} missed` : ""}`;
        return make("li", {}, make("span", {}, name), make("progress", { value: right, max: results.length }), words);
      });
      const right = this.chosen.filter(({ id }) => record[id]?.right).length;
      const summary = make("summary", {}, `Your progress: ${right} of ${this.chosen.length} right`);
      this.progress.replaceChildren(summary, make("ul", {}, ...rows), "This record stays in your browser.");
    }
  }
  customElements.define("mlcourse-quiz", Quiz);
})();

// Keeps each change in this browser until the gradebook has it, or for good on a page with no server.
// A change carries every state that the page has shown or handed over, so that whoever applies it
// can tell this marker's earlier word from someone else's.

const RETRY_MS = 2000, PATIENCE_MS = 8000;
const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

class Keeper {
  constructor(data, onNews) {
    this.data = data;
    this.onNews = onNews;
    this.answers = new Map(data.questions.flatMap((q) => q.answers.map((a) => [a.key, a])));
    this.changes = new Map();
    this.refused = new Map();
    this.failure = "";
    this.canStore = true;
    this.prefix = data.token ? "mlcourse unsaved " : "mlcourse marks ";
    this.marker = data.marker || this.recall(`marker ${data.page}`);
    // A tab that outlives its server finds the next one's token here.
    if (data.token) this.store("token", data.token);
    for (const answer of this.answers.values()) this.restore(answer);
    if (!data.token) {
      addEventListener("storage", ({ key }) => {
        const answer = this.answers.get(key?.slice(this.prefix.length));
        if (answer) this.restore(answer), this.onNews(answer);
      });
    }
  }

  restore(answer) {
    const change = this.recall(answer.key);
    answer.printed ??= answer.state;
    // An answer that is dealt out again, changed or up for review, must be read again.
    const isOld = () => change.answer !== answer.digest || !isSame(change.seen[0].mark, answer.printed.mark);
    if (!change || (!this.data.token && isOld())) return;
    this.changes.set(answer.key, change);
    if (change.answer === answer.digest) answer.state = change.state;
  }

  recall(name) {
    try {
      return JSON.parse(localStorage.getItem(this.prefix + name));
    } catch {
      this.canStore = false;
      return null;
    }
  }

  store(name, value) {
    try {
      if (value === null) localStorage.removeItem(this.prefix + name);
      else localStorage.setItem(this.prefix + name, JSON.stringify(value));
    } catch {
      this.canStore = false;
    }
  }

  sign(marker) {
    this.store(`marker ${this.data.page}`, (this.marker = marker));
  }

  address(path) {
    return `${path}?token=${this.recall("token") ?? this.data.token}`;
  }

  change(answer, fields) {
    const earlier = this.changes.get(answer.key);
    const seen = earlier?.answer === answer.digest ? earlier.seen : [answer.state];
    answer.state = { ...answer.state, ...fields };
    const at = new Date().toISOString();
    const { key, mates, digest, state } = answer;
    this.hold({ key, mates, answer: digest, seen, state, marker: this.marker, at });
    this.refused.delete(answer.key);
    this.send();
  }

  hold(change) {
    this.changes.set(change.key, change);
    this.store(change.key, change);
  }

  drop(key) {
    this.changes.delete(key);
    this.refused.delete(key);
    this.store(key, null);
  }

  isHandedOver(change) {
    return isSame(change.seen.at(-1), change.state);
  }

  handOver(changes) {
    for (const change of changes.filter((change) => !this.isHandedOver(change))) {
      change.seen.push(change.state);
      this.hold(change);
    }
    return { format: this.data.format, assignment: this.data.assignment, changes };
  }

  get waiting() {
    const changes = [...this.changes.values()];
    return changes.filter((c) => (this.data.token ? !this.refused.has(c.key) : !this.isHandedOver(c)));
  }

  async post(path, body) {
    const request = { method: "POST", body: JSON.stringify(body), signal: AbortSignal.timeout(PATIENCE_MS) };
    const response = await fetch(this.address(path), request).catch(() => {
      throw new Error("The server does not answer. If it has stopped, run `mlcourse mark` again.");
    });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }

  async send() {
    const changes = this.waiting;
    if (!this.data.token || this.isSending || !changes.length) return;
    this.isSending = true;
    try {
      const replies = await this.post("marks", this.handOver(changes));
      this.failure = "";
      changes.forEach((change, index) => this.settle(change, replies[index]));
    } catch (error) {
      this.failure = error.message;
      this.onNews();
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
    this.isSending = false;
    this.onNews();
    this.send();
  }

  settle(change, reply) {
    if (this.changes.get(change.key) !== change) return; // changed again meanwhile
    if (reply.refusal) return void this.refused.set(change.key, reply);
    this.drop(change.key);
    this.accept(change.key, reply);
  }

  accept(key, { state, by, review }) {
    const answer = Object.assign(this.answers.get(key), state && { state, by, review });
    this.onNews(answer);
  }

  keepTheirs(key) {
    const reply = this.refused.get(key);
    this.drop(key);
    this.accept(key, reply);
    if (!reply.is_conflict) location.reload();
  }

  keepMine(key) {
    const { state, seen } = this.changes.get(key);
    const touched = ([field, value]) => seen.some((s) => !isSame(s[field], value));
    this.keepTheirs(key);
    this.change(this.answers.get(key), Object.fromEntries(Object.entries(state).filter(touched)));
    this.onNews(this.answers.get(key));
  }

  download() {
    const text = JSON.stringify(this.handOver([...this.changes.values()]), null, 1);
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    link.download = `${[this.data.assignment, this.data.part, this.marker].filter(Boolean).join(" - ")}.json`;
    link.click();
  }
}

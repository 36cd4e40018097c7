// Keeps each change in this browser until the gradebook has it, or for good on a page with no server.
// A change carries the state that the marker started from, so that the server can detect a conflict.

const RETRY_MS = 2000, TIMEOUT_MS = 8000;
const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const plainItems = (question) => question.items.map(({ id, points, text }) => ({ id, points, text }));

class ChangeStore {
  // `onUpdate` is called whenever a mark or the state of saving has changed.
  constructor(data, onUpdate) {
    this.data = data;
    this.onUpdate = onUpdate;
    this.answers = new Map(data.questions.flatMap((q) => q.answers.map((a) => [a.key, a])));
    this.changes = new Map();
    this.refused = new Map();
    this.failure = "";
    this.canStore = true;
    this.prefix = data.token ? "mlcourse unsaved " : `mlcourse marks ${data.page} `;
    this.marker = data.marker || this.read("marker");
    for (const answer of this.answers.values()) this.restore(answer);
    addEventListener("storage", ({ key }) => this.followOtherTab(key?.slice(this.prefix.length)));
    // Formgrader, a merge or another marker may have written while this tab was not in use.
    addEventListener("focus", () => this.refresh());
  }

  read(name) {
    try {
      return JSON.parse(localStorage.getItem(this.prefix + name));
    } catch {
      this.canStore = false;
      return null;
    }
  }

  write(name, value) {
    try {
      if (value === null) localStorage.removeItem(this.prefix + name);
      else localStorage.setItem(this.prefix + name, JSON.stringify(value));
    } catch {
      this.canStore = false;
    }
  }

  // Takes over the change that the browser holds for an answer, unless this tab has a later one.
  restore(answer) {
    const change = this.read(answer.key);
    if (!change || change.at < this.changes.get(answer.key)?.at) return;
    this.changes.set(answer.key, change);
    this.refused.delete(answer.key);
    if (change.answer === answer.digest) answer.state = change.state;
  }

  followOtherTab(key) {
    if (!this.answers.has(key)) return;
    if (this.refused.has(key) && !this.read(key)) this.drop(key);
    this.restore(this.answers.get(key));
    this.onUpdate();
    this.refresh();
  }

  sign(marker) {
    this.write("marker", (this.marker = marker));
  }

  address(path) {
    return `${path}?token=${this.data.token}`;
  }

  // Records an edit of an answer's mark, comment or flag. `shownScore` is what the page shows for it.
  change(answer, fields, shownScore) {
    const { key, mates, digest } = answer;
    const earlier = this.changes.get(key);
    const begun = earlier?.answer === digest ? earlier : { id: `${Math.random()}`, seen: [answer.state] };
    answer.state = { ...answer.state, ...fields };
    const change = {
      ...begun, key, mates, answer: digest, state: answer.state, marker: this.marker, isDownloaded: false,
      shown_score: "mark" in fields ? shownScore : begun.shown_score,
      at: new Date(Math.max(Date.now(), earlier ? Date.parse(earlier.at) + 1 : 0)).toISOString(),
    };
    this.changes.set(key, change);
    this.write(key, change);
    this.refused.delete(key);
    if ("flagged" in fields) this.refresh(); // a flag from Formgrader covers the whole notebook
    else this.sync();
  }

  drop(key) {
    if (this.read(key)?.at === this.changes.get(key)?.at) this.write(key, null);
    this.changes.delete(key);
    this.refused.delete(key);
  }

  // The changes that are still to be sent, or to be downloaded.
  get waiting() {
    return [...this.changes.values()].filter((c) => (this.data.token ? !this.refused.has(c.key) : !c.isDownloaded));
  }

  fileOf(changes) {
    return { format: this.data.format, assignment: this.data.assignment, changes };
  }

  async post(path, body) {
    const request = { method: "POST", body: JSON.stringify(body), signal: AbortSignal.timeout(TIMEOUT_MS) };
    const response = await fetch(this.address(path), request).catch(() => {
      throw new Error("The server does not answer. If it has stopped, run `mlcourse mark` again.");
    });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }

  refresh() {
    this.wantsRefresh = true;
    this.sync();
  }

  // Sends one request at a time, so that an old reply never replaces a newer mark.
  async sync() {
    if (!this.data.token || this.isSyncing) return;
    this.isSyncing = true;
    while (this.waiting.length || this.wantsRefresh) {
      try {
        await (this.waiting.length ? this.sendChanges() : this.readGradebook());
        this.failure = "";
      } catch (error) {
        this.failure = error.message;
        this.wantsRefresh = true;
      }
      this.onUpdate();
      if (this.failure) await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
    this.isSyncing = false;
  }

  async sendChanges() {
    const changes = this.waiting;
    const replies = await this.post("marks", this.fileOf(changes));
    changes.forEach((change, index) => {
      const { key } = change, reply = replies[index];
      if (this.changes.get(key)?.at !== change.at) return; // edited again meanwhile
      if (reply.refusal) return void this.refused.set(key, reply);
      this.drop(key);
      this.showStored(key, reply.stored);
    });
  }

  async readGradebook() {
    this.wantsRefresh = false;
    const { marks, rubrics } = await this.post("state", [...this.answers.keys()]);
    if (this.data.questions.some((question) => !isSame(plainItems(question), rubrics[question.key]))) this.reload();
    for (const key of this.answers.keys()) if (!this.changes.has(key)) this.showStored(key, marks[key]);
  }

  // Puts the gradebook's mark on the page. If the answer itself has changed, the page is loaded again.
  showStored(key, stored) {
    const answer = this.answers.get(key);
    if (stored?.digest === answer.digest) Object.assign(answer, stored);
    else this.reload();
  }

  reload() {
    if (!this.isReloading) location.reload();
    this.isReloading = true;
  }

  keepTheirs(key) {
    const reply = this.refused.get(key);
    this.drop(key);
    this.showStored(key, reply.stored);
    if (reply.is_conflict) this.refresh();
    else this.reload();
    this.onUpdate();
  }

  keepMine(key) {
    const { state, seen, shown_score } = this.changes.get(key);
    const edited = Object.entries(state).filter(([field, value]) => !isSame(seen[0][field], value));
    const { stored } = this.refused.get(key);
    this.drop(key);
    this.showStored(key, stored);
    this.change(this.answers.get(key), Object.fromEntries(edited), shown_score);
    this.onUpdate();
  }

  download() {
    const changes = [...this.changes.values()];
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([JSON.stringify(this.fileOf(changes), null, 1)], { type: "application/json" }));
    link.download = `${[this.data.assignment, this.data.part, this.marker].filter(Boolean).join(" - ")}.json`;
    link.click();
    for (const change of changes) this.write(change.key, Object.assign(change, { isDownloaded: true }));
  }
}

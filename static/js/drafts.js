// Keeps one seat's unsubmitted work: in the browser at once, and on the server soon after.

import { call, showProblem, word } from "./server.js";

const PAUSE_MS = 500;
const RETRY_MS = 5000;
const TAB = crypto.getRandomValues(new Uint32Array(2)).join("");
const status = document.getElementById("status");

export class Drafts {
  /** `read` returns the present work. The browser's copy holds labels and the note, not the post. */
  constructor(seat, { url, user, read }) {
    Object.assign(this, { url, read, basedOn: seat.stamp, sequence: 0, saving: Promise.resolve() });
    this.name = `pathways-draft-${url}-${user}`;
    const kept = JSON.parse(localStorage.getItem(this.name));
    const fits =
      kept?.work.revision === seat.revision && String(kept.work.spans) === String(seat.spans);
    this.recovered = fits ? kept.work : null;
    // If another tab has saved since, the server refuses this work and the rater chooses.
    if (fits && !seat.stamp.startsWith(`${kept.tab}:`)) this.basedOn = kept.basedOn;
  }

  stamp() {
    return { tab: TAB, sequence: ++this.sequence, based_on: this.basedOn };
  }

  changed() {
    this.isDirty = true;
    this.version = {};
    localStorage.setItem(
      this.name,
      JSON.stringify({ work: this.read(), tab: TAB, basedOn: this.basedOn }),
    );
    if (!this.problem) status.textContent = word("saving");
    this.saveAfter(PAUSE_MS);
  }

  saveAfter(delay) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), delay);
  }

  /** One request at a time, so that they arrive in order. */
  save() {
    clearTimeout(this.timer);
    this.saving = this.saving.then(async () => {
      if (!this.isDirty) return;
      const { version } = this;
      const reply = await call(`${this.url}draft/`, { ...this.read(), ...this.stamp() });
      if (reply.problem) return this.failed(reply.problem);
      if (this.problem) showProblem(null);
      this.problem = null;
      this.basedOn = reply.stamp;
      if (version !== this.version) return;
      this.forget();
      status.textContent = word("saved");
    });
    return this.saving;
  }

  failed(problem) {
    this.problem = problem;
    status.textContent = word("not_saved");
    showProblem(problem);
    if (["offline", "signed_out"].includes(problem.kind)) this.saveAfter(RETRY_MS);
  }

  overwrite() {
    this.basedOn = this.problem.stamp;
    this.isDirty = true;
    return this.save();
  }

  forget() {
    clearTimeout(this.timer);
    this.isDirty = false;
    localStorage.removeItem(this.name);
  }
}

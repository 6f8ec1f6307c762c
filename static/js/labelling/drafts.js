// Keeps one seat's unsubmitted work: in the browser at once, and on the server soon after.

import { call, isPassing, RETRY_MS, randomName } from "../server.js";
import { Kept } from "./kept.js";
import { say, setProblem } from "./problems.js";
import { isSame } from "./text.js";

const PAUSE_MS = 500;
const TAB = randomName();
const gist = (work) =>
  JSON.stringify([work?.labels, work?.decided, work?.unsure, work?.note.trim(), work?.onset ?? 0]);
const saysTheSame = (own, other) =>
  gist(own) === gist(other) && (!own.chains || isSame(own.chains, other.chains));

export class Drafts {
  /**
   * `onMoved` gets the seat when it has changed under the page, and `onRival` when another tab's
   * work stands in the way of this one's.
   */
  constructor(seat, { url, onMoved, onRival }) {
    Object.assign(this, { url, onMoved, onRival, sequence: 0, saving: Promise.resolve() });
    this.kept = new Kept(url);
    this.follow(seat);
    // Even a confirmed copy can be newer than this page, which a reload may have fetched first.
    const copy = this.kept.read();
    if (!copy || copy.stamp === seat.stamp) return;
    this.basedOn = `${copy.stamp} ${copy.basedOn}`;
    this.revision = copy.work.revision;
    this.changed(copy.work, { isSent: copy.isSent });
  }

  follow(seat) {
    [this.basedOn, this.revision] = [seat.stamp, seat.revision];
  }

  /** The body of a save or a submission. */
  body(work = this.work) {
    const { sequence, revision } = this;
    return { ...work, revision, tab: TAB, sequence, based_on: this.basedOn };
  }

  changed(work, { isSent = false } = {}) {
    Object.assign(this, { work, isSent, isDirty: true, sequence: this.sequence + 1 });
    this.keep();
    if (!this.hasFailed) say("saving");
    this.saveAfter(PAUSE_MS);
  }

  keep() {
    const { basedOn, isSent } = this;
    this.kept.write({ work: this.body(), stamp: `${TAB}:${this.sequence}`, basedOn, isSent });
  }

  saveAfter(delay) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), delay);
  }

  /** One request at a time, so that they arrive in order. */
  save() {
    clearTimeout(this.timer);
    this.saving = this.saving.then(async () => {
      if (!this.isDirty || this.rival) return;
      const { sequence } = this;
      const { problem, stamp, seat } = await call(`${this.url}draft/`, this.body());
      if (!this.isDirty) return;
      if (problem) return this.failed(problem);
      [this.basedOn, this.hasFailed] = [stamp, false];
      setProblem("draft", null);
      if (sequence !== this.sequence) return;
      [this.isSent, this.isDirty] = [true, false];
      this.keep();
      say("saved");
      if (seat) this.onMoved(seat);
    });
    return this.saving;
  }

  /** Lets a save in flight end, and starts no other. */
  pause() {
    clearTimeout(this.timer);
    return this.saving;
  }

  failed(problem) {
    this.rival = problem.seat;
    if (this.rival && (this.isSent || saysTheSame(this.work, this.rival.draft)))
      return this.takeTheirs();
    this.hasFailed = true;
    say("not_saved");
    setProblem("draft", problem);
    if (this.rival) this.onRival(this.rival);
    else if (isPassing(problem)) this.saveAfter(RETRY_MS);
    else if (["SeatClosed", "not_found"].includes(problem.kind)) this.forget();
  }

  settle() {
    const { rival } = this;
    [this.rival, this.hasFailed] = [null, false];
    this.follow(rival);
    setProblem("draft", null);
    this.onRival(null);
    return rival;
  }

  takeTheirs() {
    this.forget();
    say("saved");
    this.onMoved(this.settle());
  }

  keepMine() {
    this.settle();
    this.changed(this.work);
  }

  forget() {
    clearTimeout(this.timer);
    this.isDirty = false;
    this.kept.forget();
  }
}

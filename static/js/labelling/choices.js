// The labels being chosen for one post, with undo. It knows nothing of the page.

export const isUnder = (key, above) => key === above || key.startsWith(`${above}.`);
export const rootOf = (key) => key.split(".")[0];
const parentOf = (key) => key.split(".").slice(0, -1).join(".");

export class Choices {
  /** `labels[unit]` is a list of keys, or null while the sentence has no answer. */
  constructor(labels, { offered, unsure = [], multiple, isFlat, points }) {
    this.labels = labels;
    // Suggestions that can still be accepted. One that was answered has had its turn.
    this.offered = labels.map((keys, unit) => (keys === null && offered[unit]) || null);
    this.unsure = unsure;
    this.multiple = multiple;
    this.isFlat = isFlat;
    this.points = points;
    this.past = [];
  }

  remember(unit) {
    this.past.push(structuredClone([unit, this.labels, this.offered, this.unsure, this.chains]));
  }

  /** Returns the sentence that changed. */
  undo() {
    if (!this.past.length) return undefined;
    let unit;
    [unit, this.labels, this.offered, this.unsure, this.chains] = this.past.pop();
    return unit;
  }

  has(unit, key) {
    return (this.labels[unit] ?? []).some((chosen) => isUnder(chosen, key));
  }

  set(unit, keys) {
    this.labels[unit] = [...new Set(keys)]
      .filter((key) => !keys.some((other) => other !== key && isUnder(other, key)))
      .sort();
    this.offered[unit] = null;
  }

  accept(unit) {
    if (this.offered[unit]) this.set(unit, [...(this.labels[unit] ?? []), ...this.offered[unit]]);
  }

  /** With `replaces`, the key's siblings go, as the other points of a scale always do. */
  add(unit, key, { replaces = this.points.has(key) } = {}) {
    const offered = this.offered[unit] ?? [];
    const others = offered.filter((suggested) => rootOf(suggested) !== rootOf(key));
    // Correcting a subtype leaves the other suggestions open. Choosing a different main label
    // of a tree overrules them, so that Space cannot bring a rejected one back.
    const keepsOthers =
      others.length < offered.length || this.has(unit, rootOf(key)) || this.isFlat;
    const kept = (this.labels[unit] ?? []).filter(
      (chosen) => !(replaces && isUnder(chosen, parentOf(key))),
    );
    this.set(unit, this.multiple ? [...kept, key] : [key]);
    if (this.multiple && keepsOthers && others.length) this.offered[unit] = others;
  }

  remove(unit, key) {
    const kept = (this.labels[unit] ?? []).filter((chosen) => !isUnder(chosen, key));
    // A bare parent stays when its last subtype goes; an empty sentence is unanswered again.
    if (parentOf(key) && !kept.some((chosen) => isUnder(chosen, parentOf(key))))
      kept.push(parentOf(key));
    this.labels[unit] = kept.length ? kept.sort() : null;
  }

  toggle(unit, key) {
    if (this.has(unit, key)) this.remove(unit, key);
    else this.add(unit, key);
  }

  toggleUnsure(unit) {
    this.unsure = this.unsure.includes(unit)
      ? this.unsure.filter((other) => other !== unit)
      : [...this.unsure, unit];
  }

  get unanswered() {
    return this.labels.flatMap((keys, unit) => (keys === null ? [unit] : []));
  }
}

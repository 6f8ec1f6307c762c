// What the workbench and the review desk share: the current sentence, the palette and the keys.

import { Choices, rootOf } from "./choices.js";
import { element } from "./elements.js";
import { showProblem, word } from "./server.js";

const palette = document.getElementById("palette");
const buttons = new Map(
  [...palette.querySelectorAll("[data-key]")].map((button) => [button.dataset.key, button]),
);
const keyByShortcut = new Map([...buttons].map(([key, button]) => [button.dataset.shortcut, key]));
const hasChildren = (key) => [...buttons.keys()].some((other) => other.startsWith(`${key}.`));
const isFlat = ![...buttons.keys()].some((key) => key.includes("."));

function chip(key, state = "") {
  const button = buttons.get(key);
  if (key && !button) return element("span", "chip retired", `${key} (${word("retired")})`);
  const made = key
    ? element("span", `chip ${button.dataset.colour} ${state}`, button.lastElementChild.textContent)
    : element("span", `chip none ${state}`, word("none"));
  if (button?.dataset.letter) made.prepend(element("b", "", button.dataset.letter));
  if (state) made.append(element("span", "visually-hidden", ` (${word(state)})`));
  made.dataset.chip = key;
  return made;
}

export class Labeller {
  /** `actions` are what buttons and `keys` name. `atIssue` gives an unanswered sentence's candidates. */
  constructor({
    actions,
    keys,
    onChange = () => {},
    onGuide = () => {},
    onRender = () => {},
    atIssue = () => [],
  }) {
    Object.assign(this, { onChange, onGuide, onRender, atIssue });
    this.stop();
    this.actions = {
      next: () => this.go(this.unit + 1),
      previous: () => this.go(this.unit - 1),
      none: () =>
        this.choices.multiple &&
        this.change((choices, unit) => choices.set(unit, []), { advances: true }),
      undo: () => this.undo(),
      note: () => document.getElementById("note").focus(),
      keys: () => document.getElementById("keys").showModal(),
      reload: () => location.reload(),
      ...actions,
    };
    this.keys = {
      j: "next",
      arrowdown: "next",
      k: "previous",
      arrowup: "previous",
      x: "none",
      z: "undo",
      n: "note",
      "?": "keys",
      enter: "submit",
      ...keys,
    };
    document.addEventListener("keydown", (event) => this.onKey(event));
    document.addEventListener("click", (event) => this.onClick(event));
    palette.addEventListener("pointermove", (event) =>
      this.showGuide(event.target.closest("[data-key]")?.dataset.key),
    );
    palette.addEventListener("focusin", (event) => this.showGuide(event.target.dataset.key));
    for (const dialog of document.querySelectorAll("dialog"))
      dialog.addEventListener("close", () => this.go(this.unit));
  }

  /** While there is no post on the page, keys do nothing. */
  stop() {
    this.sentences = [];
  }

  start(labels, options = {}) {
    this.choices = new Choices(labels, {
      ...options,
      isFlat,
      multiple: Boolean(palette.dataset.multiple),
    });
    this.sentences = [...document.querySelectorAll("[data-unit]")];
    this.pointsAtUnanswered = false;
    this.guided = undefined;
    this.go(this.choices.unanswered[0] ?? 0);
  }

  go(unit) {
    if (!this.sentences.length) return;
    this.unit = Math.max(0, Math.min(unit, this.sentences.length - 1));
    this.armed = null;
    this.render();
    this.focus();
    this.showGuide(
      ...(this.choices.labels[this.unit] ??
        this.choices.offered[this.unit] ??
        this.atIssue(this.unit)),
    );
  }

  focus() {
    const sentence = this.sentences[this.unit];
    // The tools stay at the foot of the window, and must not cover it.
    sentence.style.scrollMarginBottom = `${document.querySelector(".tools").offsetHeight + 60}px`;
    sentence.focus({ preventScroll: true });
    sentence.scrollIntoView({ block: "nearest" });
  }

  /** `continues` joins this change to the one before, for undo. */
  change(apply, { advances = false, continues = false } = {}) {
    if (!continues) this.choices.remember(this.unit);
    apply(this.choices, this.unit);
    if (advances) this.go(this.following());
    else this.render();
    this.onChange();
  }

  following() {
    const { unanswered } = this.choices;
    return unanswered.find((unit) => unit > this.unit) ?? this.unit + 1;
  }

  undo() {
    const unit = this.choices.undo();
    if (unit === undefined) return;
    this.go(unit);
    this.onChange();
  }

  /** Points to what is unanswered, if anything is. */
  isComplete() {
    const [first] = this.choices.unanswered;
    if (first === undefined) return true;
    this.pointsAtUnanswered = true;
    showProblem({ kind: "undecided" });
    this.go(first);
    return false;
  }

  /** A parent's key arms it, so that the next keys choose among its subtypes. */
  type(character) {
    const { armed } = this;
    const child = armed && keyByShortcut.get(buttons.get(armed.key).dataset.shortcut + character);
    const key = child || keyByShortcut.get(character);
    if (!key) return false;
    const isRepeat = armed?.key === key;
    this.armed = isRepeat
      ? null
      : hasChildren(key)
        ? { key, isFresh: true }
        : child
          ? { key: armed.key }
          : null;
    this.change(
      (choices, unit) => {
        if (isRepeat) choices.remove(unit, key);
        else if (child && armed.isFresh) choices.add(unit, key, { replaces: true });
        else if (hasChildren(key)) choices.has(unit, key) || choices.add(unit, key);
        else choices.toggle(unit, key);
      },
      { continues: Boolean(child && armed.isFresh) },
    );
    this.showGuide(key);
    return true;
  }

  onKey(event) {
    // 229 is what Safari sends for the key that ends a composition.
    // Some keyboards need AltGr for #, and report it as Ctrl and Alt.
    const isCommand = event.key !== "#" && (event.ctrlKey || event.metaKey || event.altKey);
    if (event.isComposing || event.keyCode === 229 || isCommand) return;
    if (!this.sentences.length || document.querySelector("dialog[open]")) return;
    const key = event.key.toLowerCase();
    if (event.target.matches("input, textarea, select")) {
      if (key === "escape" || key === "enter") this.focus();
      return;
    }
    if (event.target.matches("button, a, summary") && (key === "enter" || key === " ")) return;
    const action = this.actions[this.keys[key]];
    // A key that is held down may move, but must not answer or submit post after post.
    if (event.repeat && !["next", "previous"].includes(this.keys[key]))
      return void (action && event.preventDefault());
    if (action) action();
    if (action || this.type(key)) event.preventDefault();
  }

  onClick(event) {
    const near = (selector) => event.target.closest(selector);
    if (near("dialog")) return;
    const [sentence, suggestion, label, action] = [
      "[data-unit]",
      ".suggested",
      "[data-key]",
      "[data-action]",
    ].map(near);
    const side = near("[data-side]");
    // Moving would redraw the labels, and could end a selection that is being made for masking.
    if (sentence && getSelection().isCollapsed) this.go(this.sentences.indexOf(sentence));
    if (side) this.actions.take(Number(side.dataset.side));
    if (suggestion) {
      const key = suggestion.dataset.chip;
      this.change((choices, unit) => (key ? choices.add(unit, key) : choices.accept(unit)));
    }
    if (label) {
      this.change((choices, unit) => choices.toggle(unit, label.dataset.key));
      this.showGuide(label.dataset.key);
    }
    // After a click, Space and Enter must mean the sentence again, not that button.
    if ((label || action) && event.detail && getSelection().isCollapsed && this.sentences.length)
      this.focus();
    if (action) this.actions[action.dataset.action]();
  }

  showGuide(...keys) {
    if (!buttons.has(keys[0]) || this.guided === `${this.unit} ${keys}`) return;
    this.guided = `${this.unit} ${keys}`;
    for (const entry of document.querySelectorAll("[data-guide]"))
      entry.hidden = !keys.slice(0, 2).includes(entry.dataset.guide);
    this.onGuide(keys[0]);
  }

  render() {
    const { labels, offered, unsure } = this.choices;
    this.sentences.forEach((sentence, unit) => {
      const listed = (keys) => (keys?.length === 0 ? [""] : (keys ?? []));
      sentence
        .querySelector(".chips")
        .replaceChildren(
          ...listed(labels[unit]).map((key) => chip(key)),
          ...listed(offered[unit]).map((key) => chip(key, "suggested")),
          ...(unsure.includes(unit) ? [element("span", "tag", word("unsure"))] : []),
        );
      sentence.classList.toggle("unanswered", this.pointsAtUnanswered && labels[unit] === null);
      sentence.ariaCurrent = unit === this.unit ? "true" : null;
    });
    for (const [key, button] of buttons)
      button.ariaPressed = String(this.choices.has(this.unit, key));
    for (const family of palette.children) {
      family.classList.toggle("armed", family.dataset.family === rootOf(this.armed?.key ?? ""));
    }
    if (this.pointsAtUnanswered && !this.choices.unanswered.length) {
      this.pointsAtUnanswered = false;
      showProblem(null);
    }
    this.onRender();
  }
}

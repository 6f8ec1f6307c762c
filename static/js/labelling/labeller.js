// What the workbench and the review desk share: the current sentence, the palette and the keys.

import { element } from "../elements.js";
import { Chaining } from "../pathways/chaining.js";
import { word } from "../server.js";
import { buttons, chips, palette, subtypesOf } from "./chips.js";
import { Choices, rootOf } from "./choices.js";
import { say, setProblem } from "./problems.js";

const keyByShortcut = new Map([...buttons].map(([key, button]) => [button.dataset.shortcut, key]));
const hasChildren = (key) => subtypesOf(key).length > 0;
const rules = {
  multiple: Boolean(palette.dataset.multiple),
  isFlat: ![...buttons.keys()].some(hasChildren),
  points: new Set([...buttons.keys()].filter((key) => "point" in buttons.get(key).dataset)),
};
const REPEATABLE = ["accept", "none", "undo", "left", "right", "both"];
const CHINESE_KEYS = { "、": "/", "。": "." }; // What those keys type while an input method is on.

export class Labeller {
  /** `actions` are what buttons and `keys` name. `atIssue` gives an unanswered sentence's candidates. */
  constructor({
    actions,
    keys,
    onChange,
    onGuide = () => {},
    onRender = () => {},
    atIssue = () => [],
  }) {
    Object.assign(this, { onChange, onGuide, onRender, atIssue });
    this.stop();
    this.chaining = new Chaining(this);
    this.actions = {
      next: () => this.go(this.unit + 1),
      previous: () => this.go(this.unit - 1),
      accept: () => this.accept(),
      none: () =>
        rules.multiple && this.change((choices, unit) => choices.set(unit, []), { advances: true }),
      undo: () => this.undo(),
      note: () => document.getElementById("note").focus(),
      keys: () => document.getElementById("keys").showModal(),
      reload: () => location.reload(),
      ...this.chaining.actions,
      ...actions,
    };
    this.keys = {
      j: "next",
      arrowdown: "next",
      k: "previous",
      arrowup: "previous",
      " ": "accept",
      x: "none",
      z: "undo",
      n: "note",
      "/": "split",
      "?": "keys",
      enter: "submit",
      ...this.chaining.keys,
      ...keys,
    };
    document.addEventListener("keydown", (event) => this.onKey(event));
    document.addEventListener("click", (event) => this.onClick(event));
    palette.addEventListener("pointermove", (event) =>
      this.showGuide(event.target.closest("[data-key]")?.dataset.key),
    );
    palette.addEventListener("focusin", (event) => this.showGuide(event.target.dataset.key));
    for (const dialog of document.querySelectorAll("#bench ~ dialog"))
      dialog.addEventListener("close", () => this.go(this.unit));
  }

  /** While there is no post on the page, keys do nothing. */
  stop() {
    this.sentences = [];
  }

  /** `likely` lists each sentence's likeliest subtypes. */
  start(labels, { unit, likely = [], chaining, ...options }) {
    this.choices = new Choices(labels, { ...options, ...rules });
    this.sentences = [...document.querySelectorAll("[data-unit]")];
    Object.assign(this, { likely, pointsAtUnanswered: false, guided: undefined });
    this.chaining.start(chaining);
    setProblem("choice", null);
    // A new post is read from its top, without the menu that a narrow screen has above it.
    if (unit === undefined) document.querySelector(".head").scrollIntoView();
    this.go(unit ?? this.choices.unanswered[0] ?? 0);
  }

  /** While an answer is on its way, a change would be lost. */
  async whileSending(send) {
    if (this.isSending) return;
    this.isSending = document.getElementById("note").readOnly = true;
    try {
      await send();
    } finally {
      this.isSending = document.getElementById("note").readOnly = false;
    }
  }

  go(unit) {
    if (!this.sentences.length) return;
    this.unit = Math.max(0, Math.min(unit, this.sentences.length - 1));
    this.armed = null;
    this.render();
    // Never out of a field: that would end a word that is being composed.
    if (!document.activeElement.matches("#note, dialog[open] *")) this.focus();
    this.showGuide(
      ...(this.choices.labels[this.unit] ??
        this.choices.offered[this.unit] ??
        this.atIssue(this.unit)),
    );
  }

  focus() {
    this.sentences[this.unit].focus({ preventScroll: true });
    this.reveal();
  }

  /** Notices stay at the head of the window and the tools at its foot. Neither may cover the sentence. */
  reveal() {
    const sentence = this.sentences[this.unit];
    const [above, below] = [".alerts", ".tools"].map(
      (part) => document.querySelector(part).offsetHeight,
    );
    sentence.style.scrollMarginBlock = `${above + 48}px ${below + 24}px`;
    sentence.scrollIntoView({ block: "nearest" });
  }

  /** `continues` joins this change to the one before, for undo. */
  change(apply, { advances = false, continues = false } = {}) {
    if (this.isSending) return;
    if (!continues) this.choices.remember(this.unit);
    apply(this.choices, this.unit);
    if (advances) this.go(this.following());
    else this.render();
    this.onChange();
  }

  /** Where the model named only the parent, choosing its subtype comes next. */
  accept() {
    const parent = this.choices.offered[this.unit]?.find(hasChildren);
    this.armed = parent && { key: parent, isFresh: true };
    this.change((choices, unit) => choices.accept(unit), { advances: !parent });
    if (parent) this.reveal();
  }

  following() {
    const { unanswered } = this.choices;
    return unanswered.find((unit) => unit > this.unit) ?? this.unit + 1;
  }

  undo() {
    const unit = this.isSending ? undefined : this.choices.undo();
    if (unit === undefined) return;
    this.go(unit);
    this.onChange();
  }

  /** Points to what is unanswered, if anything is. */
  isComplete() {
    if (!this.sentences.length) return false;
    const [first] = this.choices.unanswered;
    if (first === undefined) return this.chaining.isComplete();
    this.pointsAtUnanswered = true;
    setProblem("choice", { kind: "undecided" });
    this.go(first);
    return false;
  }

  /** A parent's key arms it, so that the next keys choose among its subtypes. */
  type(character) {
    const { armed } = this;
    const child = armed && keyByShortcut.get(buttons.get(armed.key).dataset.shortcut + character);
    const key = child || keyByShortcut.get(character);
    if (!key) return false;
    const removes = armed?.key === key && armed.wasTyped;
    const replaces = Boolean(child && armed.isFresh);
    this.armed = child ? { key: armed.key } : null;
    if (hasChildren(key) && !removes) this.armed = { key, isFresh: true, wasTyped: true };
    this.change(
      (choices, unit) => {
        if (removes) choices.remove(unit, key);
        else if (replaces) choices.add(unit, key, { replaces });
        else if (hasChildren(key)) choices.has(unit, key) || choices.add(unit, key);
        else choices.toggle(unit, key);
      },
      { continues: replaces },
    );
    this.showGuide(key);
    this.reveal();
    return true;
  }

  /** On a phone a parent's subtypes are folded away, so the first tap on it only shows them. */
  press(key) {
    const isFolded = hasChildren(key) && !buttons.get(subtypesOf(key)[0]).checkVisibility();
    const isChosen = this.choices.has(this.unit, key);
    if (hasChildren(key)) this.armed = isChosen && !isFolded ? null : { key };
    this.change((choices, unit) => (isChosen && isFolded) || choices.toggle(unit, key));
    this.showGuide(key);
  }

  onKey(event) {
    if (!this.sentences.length || document.querySelector("dialog[open]")) return;
    const isInField = event.target.matches("input, textarea, select");
    // 229 is what Safari sends for the key that ends a composition.
    if (event.isComposing || event.keyCode === 229) return void (isInField || say("composing"));
    const key = CHINESE_KEYS[event.key] ?? event.key.normalize("NFKC").toLowerCase();
    // Some keyboards need AltGr for #, and report it as Ctrl and Alt.
    if (key !== "#" && (event.ctrlKey || event.metaKey || event.altKey)) return;
    if (isInField) return void (["escape", "enter"].includes(key) && this.focus());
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
    const action = near("[data-action]")?.dataset.action;
    // The second half of a double click would undo the first, or fall on the next post.
    if (near("dialog") || (event.detail > 1 && !REPEATABLE.includes(action))) return;
    const [sentence, suggestion, label, side] = [
      "[data-unit]",
      ".suggested",
      "[data-key]",
      "[data-side]",
    ].map(near);
    // Moving would redraw the labels, and could end a selection that is being made for masking.
    const isFree = getSelection().isCollapsed && this.sentences.length;
    if (sentence && isFree) this.go(this.sentences.indexOf(sentence));
    if (side) this.actions.take(Number(side.dataset.side));
    if (suggestion && isFree) {
      const key = suggestion.dataset.chip;
      this.armed = hasChildren(key) ? { key, isFresh: true } : null;
      this.change((choices, unit) => (key ? choices.add(unit, key) : choices.accept(unit)));
    }
    if (label && this.sentences.length) this.press(label.dataset.key);
    if (action) near("[popover]")?.hidePopover();
    // After a click, Space and Enter must mean the sentence again, not that button.
    if ((label || action || suggestion) && event.detail && isFree) this.focus();
    if (action && (this.sentences.length || near("#problem"))) this.actions[action]();
  }

  showGuide(...keys) {
    if (!buttons.has(keys[0]) || this.guided === `${this.unit} ${keys}`) return;
    this.guided = `${this.unit} ${keys}`;
    for (const entry of document.querySelectorAll("[data-guide]"))
      entry.hidden = !keys.slice(0, 2).includes(entry.dataset.guide);
    this.onGuide(keys[0]);
  }

  render() {
    const { labels, offered, unsure, unanswered } = this.choices;
    this.sentences.forEach((sentence, unit) => {
      sentence
        .querySelector(".chips")
        .replaceChildren(
          ...chips(labels[unit]),
          ...chips(offered[unit], "suggested"),
          ...(unsure.includes(unit) ? [element("span", "tag", word("unsure"))] : []),
        );
      sentence.classList.toggle("unanswered", this.pointsAtUnanswered && labels[unit] === null);
      sentence.ariaCurrent = unit === this.unit ? "true" : null;
    });
    this.renderPalette();
    document.getElementById("count").textContent =
      `${labels.length - unanswered.length} / ${labels.length}`;
    document.querySelector('[data-action="accept"] span').textContent = word(
      offered[this.unit] ? "accept" : "next",
    );
    if (this.pointsAtUnanswered && !unanswered.length) {
      this.pointsAtUnanswered = false;
      setProblem("choice", null);
    }
    this.chaining.render();
    this.onRender();
  }

  renderPalette() {
    for (const family of palette.children)
      family.classList.toggle("armed", family.dataset.family === rootOf(this.armed?.key ?? ""));
    for (const [key, button] of buttons) {
      button.ariaPressed = String(this.choices.has(this.unit, key));
      const isLikely = button.matches(".large.armed > *") && this.likely[this.unit]?.includes(key);
      button.classList.toggle("likely", Boolean(isLikely));
    }
  }
}

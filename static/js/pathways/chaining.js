// Chains on the workbench and the review desk. Every change goes through the labeller, so undo and
// drafts follow. On a page without pathways/_live.html it does nothing.

import { areSame, chainsOver, moved, numbersOf, placed, shared } from "./chains.js";
import { LiveDiagram } from "./live.js";

const panel = document.getElementById("chains");
const part = (name) => panel.querySelector(`[data-chains="${name}"]`);
const copyOf = (name) => part(name).content.firstElementChild.cloneNode(true);
const listed = (chains) => chains.map((chain) => chain.map((at) => at + 1).join(", ")).join(" | ");

export class Chaining {
  constructor(labeller) {
    this.labeller = labeller;
    this.keys = {};
    this.actions = {};
    if (!panel) return;
    this.diagram = new LiveDiagram(part("diagram"));
    this.actions = {
      moveToChain: () => this.rearrange(moved),
      shareWithChain: () => this.rearrange(shared),
      takeChains: () => this.takeNext(),
    };
    // A Chinese input method sends the wide forms.
    const keys = { moveToChain: ".。", shareWithChain: ",，", takeChains: ";；" };
    for (const [action, characters] of Object.entries(keys))
      for (const character of characters) this.keys[character] = action;
    panel.addEventListener("click", (event) => this.onClick(event));
    this.allowDragging();
  }

  /** `suggested` are a model's chains, and `sides` each rater's, for a senior. */
  start({ texts, language, chains = null, suggested = null, sides = [] }) {
    if (!panel) return;
    Object.assign(this, { texts, language, suggested, sides });
    this.labeller.choices.chains = chains;
    this.diagram.clear();
  }

  /** Until a sentence is answered, its suggestions stand in. */
  get labels() {
    const { labels, offered } = this.labeller.choices;
    return labels.map((keys, unit) => keys ?? offered[unit] ?? []);
  }

  over(chains) {
    const { labels } = this.labeller.choices;
    // On the desk, a disputed sentence has no label yet, but it has its place in raters' chains.
    const isPlaced = (unit) => labels[unit] === null && this.sides.flat(2).includes(unit);
    const units = this.labels.flatMap((keys, unit) =>
      keys.length || isPlaced(unit) ? [unit] : [],
    );
    return chainsOver(chains, units);
  }

  get isDisputed() {
    return this.sides.some((side) => !areSame(this.over(side), this.over(this.sides[0])));
  }

  get isUndecided() {
    return !this.labeller.choices.chains && this.isDisputed;
  }

  get value() {
    if (!panel) return null;
    return this.over(this.labeller.choices.chains ?? (this.isDisputed ? null : this.sides[0]));
  }

  get offers() {
    if (this.isDisputed) return this.sides.map((side) => this.over(side));
    return [this.over(this.suggested)].filter((chains) => chains.length > 1);
  }

  isComplete() {
    if (!panel || !this.isUndecided) return true;
    part("undecided").classList.add("error");
    part("undecided").scrollIntoView({ block: "center" });
    return false;
  }

  set(chains) {
    this.labeller.change((choices) => {
      choices.chains = chains;
    });
  }

  rearrange(change, unit = this.labeller.unit) {
    if (this.value.flat().includes(unit)) this.set(change(this.value, unit));
  }

  takeNext() {
    const { offers } = this;
    const taken = this.isUndecided ? -1 : offers.findLastIndex((one) => areSame(one, this.value));
    if (offers.length) this.set(offers[(taken + 1) % offers.length]);
  }

  onClick({ target }) {
    const { offer, go } = target.closest("[data-offer], [data-go]")?.dataset ?? {};
    if (offer) this.set(this.offers[offer]);
    if (offer || go) this.labeller.go(go ? Number(go) : this.labeller.unit);
  }

  /** A badge can be dropped on a chain, on another sentence, or on "New chain". Shift shares. */
  allowDragging() {
    let dragged = null;
    const positionUnder = ({ target }) => {
      if (dragged === null) return undefined;
      const chain = target.closest?.("[data-chain]")?.dataset.chain;
      if (chain) return chain === "new" ? this.value.length : chain - 1;
      const row = this.labeller.sentences.findIndex((sentence) => sentence.contains(target));
      return row === dragged ? undefined : numbersOf(this.value, row)[0];
    };
    const drags = (unit) => {
      dragged = unit;
      panel.classList.toggle("dragging", unit !== null);
    };
    document.addEventListener("dragstart", ({ target, dataTransfer }) => {
      if (!target.matches?.(".chain-badges")) return;
      dataTransfer.setData("application/x-sentence", "");
      drags(this.labeller.sentences.findIndex((sentence) => sentence.contains(target)));
    });
    document.addEventListener("dragend", () => drags(null));
    document.addEventListener("dragover", (event) => {
      if (positionUnder(event) !== undefined) event.preventDefault();
    });
    document.addEventListener("drop", (event) => {
      const position = positionUnder(event);
      if (position === undefined) return;
      event.preventDefault();
      const kept = event.shiftKey ? numbersOf(this.value, dragged) : [];
      this.rearrange((chains, unit) => placed(chains, unit, [...kept, position]), dragged);
      drags(null);
    });
  }

  render() {
    if (!panel || !this.texts) return;
    const { value: chains, labels, texts, language } = this;
    this.labeller.sentences.forEach((sentence, unit) => {
      if (!sentence.querySelector(".chain-badges"))
        sentence.querySelector(".chips").after(copyOf("badge"));
      const badge = sentence.querySelector(".chain-badges");
      const numbers = numbersOf(chains, unit).map((at) => at + 1);
      badge.hidden = !numbers.length || (chains.length < 2 && unit !== this.labeller.unit);
      badge.querySelector("b").textContent = numbers.join(" + ");
    });
    this.renderSides();
    this.renderOffers(chains);
    part("undecided").hidden = !this.isUndecided;
    const answers = this.labeller.choices.labels;
    part("suggestions").hidden = !labels.some((keys, unit) => keys.length && !answers[unit]);
    this.diagram.show({ texts, language, labels, chains });
  }

  /** On the desk, each rater's column says where they put the sentence. */
  renderSides() {
    for (const old of document.querySelectorAll(".chain-side")) old.remove();
    if (!this.isDisputed) return;
    this.offers.forEach((chains, side) => {
      this.labeller.sentences.forEach((sentence, unit) => {
        const badge = Object.assign(copyOf("badge"), { className: "chain-side", draggable: false });
        const numbers = numbersOf(chains, unit).map((at) => at + 1);
        badge.querySelector("b").textContent = numbers.join(" + ");
        if (numbers.length) sentence.querySelector(`[data-side="${side}"]`)?.after(badge);
      });
    });
  }

  renderOffers(chains) {
    const buttons = this.offers.map((offer, at) => {
      const button = copyOf(this.isDisputed ? "side" : "proposal");
      button.dataset.offer = at;
      button.ariaPressed = String(!this.isUndecided && areSame(offer, chains));
      button.querySelector("b").textContent = this.isDisputed ? at + 1 : offer.length;
      button.querySelector("small span").textContent = listed(offer);
      return button;
    });
    part("offers").replaceChildren(...buttons);
  }
}

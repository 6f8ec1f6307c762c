// The senior's screen: take a side, take both, or set labels of one's own.

import { call, word } from "../server.js";
import { askForBreak } from "./breaks.js";
import { buttons } from "./chips.js";
import { Kept } from "./kept.js";
import { Labeller } from "./labeller.js";
import { say, setProblem } from "./problems.js";
import { isSame, textIn } from "./text.js";

const byId = (id) => document.getElementById(id);
const dispute = JSON.parse(byId("dispute").textContent);
const { url, cutUrl, postUrl } = byId("bench").dataset;
const reason = byId("note");
const kept = new Kept(postUrl);
const { Timeline } = dispute.timeline ? await import("../timeline.js") : {};
let timeline, retry;

const labeller = new Labeller({
  keys: { arrowleft: "left", arrowright: "right", u: "both", m: "model" },
  actions: {
    take,
    left: () => take(0),
    right: () => take(-1),
    both: () => labeller.choices.multiple && decide((sides) => sides.flat()),
    model: () => toggle("#desk .model"),
    names: () => toggle("#desk .name"),
    ...(byId("breaks") && { split: () => askForBreak(dispute, labeller.unit, cut) }),
    submit,
    retry: () => retry(),
  },
  onChange: changed,
  atIssue: (unit) =>
    dispute.sides[unit]
      .flat()
      .filter((key) => !dispute.sides[unit].every((side) => side.includes(key))),
});

function take(side) {
  if (timeline) timeline.onset = dispute.onsets.at(side) ?? null;
  decide((sides) => sides.at(side));
}

function decide(pick) {
  const sides = dispute.sides[labeller.unit];
  if (sides.length)
    labeller.change((choices, unit) => choices.set(unit, pick(sides)), {
      advances: labeller.choices.unanswered.length > 1,
    });
}

function toggle(selector) {
  for (const part of document.querySelectorAll(selector)) part.hidden = !part.hidden;
}

const decision = () => ({
  labels: labeller.choices.labels,
  chains: labeller.choices.chains,
  reason: reason.value,
  version: dispute.version,
  onset: timeline?.onset,
});

function changed() {
  timeline?.followLabel();
  setProblem("action", null);
  kept.write({ ...decision(), spans: dispute.spans, sides: dispute.sides, given: dispute.labels });
  say("kept");
}

/**
 * Go on with the decisions kept from before a reload. Where the post has changed under one, it is
 * only offered, beside what the page shows now.
 */
function start() {
  const copy = kept.read();
  const [labels, offered] = [[...dispute.labels], [...dispute.offered]];
  dispute.spans.forEach((span, unit) => {
    const at = copy?.spans.findIndex((other) => isSame(other, span));
    const own = copy?.labels[at];
    if (!own?.every((key) => buttons.has(key)) || isSame(own, labels[unit])) return;
    const isUnchanged = isSame(
      [copy.sides[at], copy.given[at]],
      [dispute.sides[unit], dispute.labels[unit]],
    );
    if (isUnchanged) labels[unit] = own;
    else if (!isSame(own, copy.given[at])) [labels[unit], offered[unit]] = [null, own];
  });
  reason.value = copy?.reason ?? "";
  if (Timeline)
    timeline = new Timeline(dispute.timeline, {
      language: dispute.language,
      onset: copy?.onset ?? dispute.onset,
      marks: dispute.onsets.map((post, side) => ({ post, text: `${word("rater")} ${side + 1}` })),
      labeller,
    });
  const chaining = {
    texts: dispute.spans.map((span) => textIn(dispute.text, span)),
    language: dispute.language,
    chains: copy?.version === dispute.version ? copy.chains : dispute.chains,
    sides: dispute.chain_sides,
  };
  labeller.start(labels, { offered, chaining });
  byId("moved").hidden = !copy || copy.version === dispute.version || Boolean(copy.wasCut);
  if (copy) say("kept");
}

function send(address, body, onward) {
  retry = () => send(address, body, onward);
  return labeller.whileSending(async () => {
    const reply = await call(address, body);
    setProblem("action", reply.problem);
    if (reply.problem?.kind === "ReasonNeeded") reason.focus();
    if (reply.problem) return;
    labeller.stop();
    onward(reply);
  });
}

function submit() {
  if (!labeller.isComplete()) return;
  send(url, { ...decision(), chains: labeller.chaining.value }, (reply) => {
    kept.forget();
    location.assign(dispute.is_final ? postUrl : reply.url);
  });
}

function cut(proposed) {
  send(cutUrl, { proposed, version: dispute.version }, () => {
    if (kept.read()) kept.write({ ...kept.read(), wasCut: true });
    location.reload();
  });
}

reason.addEventListener("input", changed);
start();

// The senior's screen: take a side, take both, or set labels of one's own.

import { Labeller } from "./labeller.js";
import { call, showProblem, word } from "./server.js";

const dispute = JSON.parse(document.getElementById("dispute").textContent);
const reason = document.getElementById("note");
const timeline =
  dispute.timeline &&
  new (await import("./timeline.js")).Timeline(dispute.timeline, {
    language: dispute.language,
    onset: dispute.onset,
    marks: dispute.onsets.map((post, side) => ({ post, text: `${word("rater")} ${side + 1}` })),
    onPick: () => labeller.focus(),
  });
let isBusy;

const labeller = new Labeller({
  keys: { arrowleft: "left", arrowright: "right", u: "both", m: "model" },
  actions: {
    take,
    left: () => take(0),
    right: () => take(-1),
    both: () => labeller.choices.multiple && decide((sides) => sides.flat()),
    model: () => toggle("#desk .model"),
    names: () => toggle("#desk .name"),
    submit,
    retry: submit,
  },
  atIssue: (unit) =>
    dispute.sides[unit]
      .flat()
      .filter((key) => !dispute.sides[unit].every((side) => side.includes(key))),
});

function take(side) {
  decide((sides) => sides.at(side));
  timeline?.pick(dispute.onsets.at(side) ?? null);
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

async function submit() {
  if (isBusy || !labeller.isComplete()) return;
  isBusy = true;
  const body = {
    labels: labeller.choices.labels,
    reason: reason.value,
    version: dispute.version,
    onset: timeline?.onset,
  };
  const { url, problem } = await call(document.getElementById("bench").dataset.url, body);
  if (url) return location.assign(url);
  isBusy = false;
  showProblem(problem);
  if (problem.kind === "ReasonNeeded") reason.focus();
}

labeller.start(dispute.labels);

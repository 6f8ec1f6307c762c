// An author's messages in order, under the model's curve and the distortions that it sees.
import { element, withMasks } from "./elements.js";
import { word } from "./server.js";

const [WIDTH, LEFT, CURVE, ROW] = [760, 170, 70, 15];

const alarmKey = () => document.querySelector("#palette > :last-child").dataset.family;

function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

export class Timeline {
  /** `marks` are [{post, text}], such as each rater's onset. With no `labeller`, nothing can be chosen. */
  constructor(timeline, { language, onset = null, marks = [], labeller }) {
    Object.assign(this, {
      ...timeline,
      onset,
      labeller,
      position: 0,
      box: document.getElementById("timeline"),
    });
    this.marks = [...marks, { post: timeline.alarm, text: word("alarm") }];
    this.rows = this.messages.map((message, position) => this.row(message, position, language));
    this.box.querySelector("ol").replaceChildren(...this.rows);
    this.box.querySelector("ol").scrollTop = 0;
    this.draw();
    this.render();
  }

  get current() {
    return this.messages[this.position].id;
  }

  row(message, position, language) {
    const tags = this.marks
      .filter(({ post }) => post === message.id)
      .map(({ text }) => element("span", "tag urgent", text));
    const date = message.date
      ? new Date(message.date).toLocaleString(document.documentElement.lang)
      : "";
    const head = element(
      "div",
      "row",
      element("small", "muted grow", `${position + 1} · ${date}`.replace(/ · $/, "")),
      ...tags,
    );
    if (this.labeller) {
      const onclick = () => this.pick(message.id);
      head.append(Object.assign(element("button", "", word("onset")), { type: "button", onclick }));
    } else if (this.box.dataset.original) {
      const href = this.box.dataset.original.replace(/0\/$/, `${message.id}/`);
      head.append(Object.assign(element("a", "small", word("original")), { href }));
    }
    const text = Object.assign(element("p", "prose", ...withMasks(message.text)), {
      lang: language,
    });
    return Object.assign(element("li", "", head, text), { onclick: () => this.go(position) });
  }

  go(position) {
    this.position = Math.max(0, Math.min(position, this.messages.length - 1));
    this.rows[this.position].scrollIntoView({ block: "nearest" });
    this.render();
  }

  /** Only the second label has a first message, so marking one chooses it. */
  pick(post = this.current) {
    this.onset = post;
    this.labeller.change((choices, unit) => choices.set(unit, [alarmKey()]));
    this.labeller.showGuide(alarmKey());
    this.labeller.sentences[0].focus({ preventScroll: true });
  }

  followLabel() {
    if (!this.labeller.choices.has(0, alarmKey())) this.onset = null;
    this.render();
  }

  render() {
    this.rows.forEach((row, position) => {
      row.ariaCurrent = this.labeller && position === this.position ? "true" : null;
      if (this.labeller)
        row.querySelector("button").ariaPressed = String(this.messages[position].id === this.onset);
    });
  }

  draw() {
    const { messages } = this;
    const names = JSON.parse(document.getElementById("distortions").textContent);
    const seen = Object.keys(names).filter((key) =>
      messages.some(({ distortions }) => distortions.includes(key)),
    );
    const x = (position) => LEFT + ((WIDTH - LEFT) * (position + 0.5)) / messages.length;
    const y = (score) => 6 + (1 - score) * CURVE;
    const dot = (position, cy, kind) => shape("circle", { cx: x(position), cy, r: 3, class: kind });
    const line = messages.map(({ score }, at) =>
      score === null
        ? ""
        : `${(messages[at - 1]?.score ?? null) === null ? "M" : "L"}${x(at)} ${y(score)}`,
    );
    const label = (baseline, text) =>
      shape("text", { x: LEFT - 8, y: baseline + 4, "text-anchor": "end" }, text);
    const svg = this.box.querySelector("svg");
    svg.setAttribute("viewBox", `0 0 ${WIDTH} ${CURVE + 18 + ROW * seen.length}`);
    svg.replaceChildren(
      shape("path", { class: "axis", d: `M${LEFT} ${y(0)}H${WIDTH}M${LEFT} ${y(1)}H${WIDTH}` }),
      shape("path", { class: "limit", d: this.has_detector ? `M${LEFT} ${y(0.5)}H${WIDTH}` : "" }),
      shape("path", { class: "curve", d: line.join("") }),
      label(y(0), "0"),
      label(y(1), "1"),
      ...messages.flatMap(({ score }, position) =>
        score === null ? [] : dot(position, y(score), ""),
      ),
      ...seen.flatMap((key, row) => [
        label(CURVE + 22 + ROW * row, names[key]),
        ...messages.flatMap(({ distortions }, at) =>
          distortions.includes(key) ? dot(at, CURVE + 22 + ROW * row, "distortion") : [],
        ),
      ]),
    );
    this.box.querySelector("figcaption").textContent = word(
      this.has_detector ? "detector" : "own_risk",
    );
    this.box.querySelector("figure").hidden = messages.every(({ score }) => score === null);
  }
}

const toRead = document.getElementById("timeline-to-read");
if (toRead) {
  const timeline = JSON.parse(toRead.textContent);
  new Timeline(timeline, {
    language: timeline.language,
    marks: [{ post: timeline.final_onset, text: word("final") }],
  });
}

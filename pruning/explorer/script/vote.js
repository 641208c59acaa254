// The members' vote: on a map with the examples, or else as a grid of members and examples.
import { html, refill, svg } from "./dom.js";
import { channelsOf, paint, spread } from "./paint.js";

const MOST_POINTS = 1000;
const MOST_ROWS = 300;
const MOST_NAMED_ROWS = 14;
// One for each class in turn, so that colour is never the only sign.
const SYMBOLS = [
  "m-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0",
  "m0-1.25 1.2 2.1h-2.4z",
  "m-.9-.9h1.8v1.8h-1.8z",
  "m0-1.3 1.3 1.3-1.3 1.3-1.3-1.3z",
];

export function symbolOf(label, colour) {
  return svg("path", { d: `M0 0${SYMBOLS[label % SYMBOLS.length]}`, fill: colour });
}

export class Vote {
  constructor(onChoose) {
    this.element = html("div", { class: "vote", tabindex: 0, role: "application" });
    this.element.onclick = (event) => this.shown && onChoose(this.nearest(event));
    // The arrows go through the examples from the hardest, and with Shift through the mistakes.
    this.element.onkeydown = (event) => {
      const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (event.key === "Escape") onChoose(null);
      if (!by || !this.shown) return;
      event.preventDefault();
      onChoose(this.next(by, event.shiftKey));
    };
  }

  next(by, isMistake) {
    const { shown, example, verdict, wall: { tally: { truth } } } = this;
    const wanted = shown.filter((each) => !isMistake || verdict?.said[each] !== truth[each]);
    const inOrder = by > 0 ? wanted : wanted.toReversed();
    return inOrder.find((each) => example === null || by * (each - example) > 0) ?? inOrder[0] ??
      null;
  }

  nearest({ clientX, clientY }) {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const [x, y] = [(clientX - left) / width, (clientY - top) / height];
    const gaps = this.shown.map((example, column) => {
      const [across, down] = this.wall.plane?.points[example] ??
        [(column + 0.5) / this.shown.length, y];
      return Math.hypot(across - x, down - y);
    });
    const found = this.shown[gaps.indexOf(Math.min(...gaps))];
    return found === this.example ? null : found;
  }

  build({ wall, words }) {
    const { tally, plane, colours } = this.wall = wall;
    this.shown = tally && spread(tally.truth.length, MOST_POINTS);
    this.element.className = `vote ${plane ? "map" : "grid"}`;
    this.element.ariaLabel = words.vote_keys;
    if (!tally) return refill(this.element, html("p", { class: "missing" }, words.no_rows));
    this.canvas = html("canvas");
    if (!plane) {
      [this.top, this.names, this.cursor] = ["canvas", "div", "i"].map((tag) => html(tag));
      const cells = html("div", { class: "cells" }, this.top, this.canvas, this.cursor);
      const ends = html("small", {}, words.ends.map((end) => html("span", {}, end)));
      return refill(this.element, this.names, cells, ends);
    }
    const size = this.shown.length > 300 ? 0.7 : this.shown.length > 80 ? 1 : 1.35;
    this.points = this.shown.map((example) => {
      const [[x, y], label] = [plane.points[example], tally.truth[example]];
      const transform = `translate(${100 * x} ${100 * y}) scale(${size})`;
      return svg("g", { transform }, svg("circle", { r: 2.4 }), symbolOf(label, colours[label]));
    });
    const axes = plane.features.map((name) => html("small", {}, name));
    refill(this.element, this.canvas, svg("svg", { viewBox: "0 0 100 100" }, this.points), axes);
  }

  // With the verdict `before`, it marks what the change to this one fixes and breaks.
  draw(scene, members, verdict, before, example) {
    if (this.wall?.id !== scene.wall.id) this.build(scene);
    Object.assign(this, { verdict, example });
    if (!this.shown) return;
    const { truth } = this.wall.tally;
    const states = this.shown.map((each) => {
      const [is, was] = [verdict, before ?? verdict].map((it) => it?.said[each] === truth[each]);
      return !verdict ? "" : is ? (was ? "right" : "fixed") : was ? "broken" : "wrong";
    });
    if (this.wall.plane) this.drawMap(states);
    else this.drawGrid(scene, members, states);
  }

  drawMap(states) {
    const { verdict, wall: { plane: { side }, colours, tally: { truth } } } = this;
    const [channels, start] = [colours.map(channelsOf), truth.length];
    const opacity = (cell) => (verdict ? 0.06 + 0.38 * verdict.lead[start + cell] : 0);
    paint(side, side, (cell) => channels[verdict?.said[start + cell] ?? 0], opacity, this.canvas);
    this.points.forEach((point, index) => {
      const isChosen = this.shown[index] === this.example;
      point.setAttribute("class", `${states[index]}${isChosen ? " chosen" : ""}`);
    });
  }

  drawGrid({ wall: { tally, names }, look, words }, members, states) {
    const [{ shown }, all] = [this, [...members.keys()]];
    const rows = spread(all.length, MOST_ROWS).map((row) => all[row]);
    const channels = [look.wrong, look.right].map(channelsOf);
    const isRight = (cell) =>
      tally.alone[rows[Math.floor(cell / shown.length)]]?.[shown[cell % shown.length]] ?? 1;
    const opacity = (cell) => (!rows.length ? 0 : isRight(cell) ? 0.3 : 0.75);
    paint(shown.length, rows.length || 1, (cell) => channels[isRight(cell)], opacity, this.canvas);
    const colour = (column) => channelsOf(look[states[column] || "right"]);
    const strength = (column) => ({ "": 0, right: 0.5 })[states[column]] ?? 1;
    paint(shown.length, 1, colour, strength, this.top);
    const named = rows.length > MOST_NAMED_ROWS
      ? [words.members]
      : rows.map((model) => names[model]);
    refill(
      this.names,
      html("b", {}, words.vote),
      html("div", {}, named.map((name) => html("span", {}, name))),
    );
    this.element.style.setProperty("--rows", Math.max(1, rows.length));
    this.element.classList.toggle("named", rows.length <= MOST_NAMED_ROWS);
    this.cursor.hidden = !shown.includes(this.example);
    this.cursor.style.left = `${(100 * (shown.indexOf(this.example) + 0.5)) / shown.length}%`;
  }
}

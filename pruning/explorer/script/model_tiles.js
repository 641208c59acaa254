// The wall: a tile for each model, in rows by family, with the members lit.
import { fill, html, refill } from "./dom.js";
import { channelsOf, paint, spread } from "./paint.js";

const CAPTION_HEIGHT = 15;
const STRIP_EXAMPLES = 200;

// A model's decision map, or the examples that it gets right and wrong, or just its accuracy.
function pictureOf({ tally, plane, colours, accuracies }, model, look) {
  if (plane) {
    const [channels, cells] = [
      colours.map(channelsOf),
      tally.votes[model].subarray(tally.truth.length),
    ];
    return paint(plane.side, plane.side, (cell) => channels[cells[cell]], () => 0.72);
  }
  const isRight = tally
    ? spread(tally.truth.length, STRIP_EXAMPLES).map((example) => tally.alone[model][example])
    : spread(100, 100).map((point) => Number(point >= 100 * (1 - accuracies[model])));
  const channels = [look.wrong, look.right].map(channelsOf);
  return paint(isRight.length, 1, (at) => channels[isRight[at]], (at) => (isRight[at] ? 0.5 : 0.9));
}

// The widest tiles at which all the rows fit, down to a width that can still be hit.
function tileSize(totals, isSquare, room, height) {
  for (let across = isSquare ? 120 : 170;; across--) {
    const [gap, hasCaption] = [across > 40 ? 6 : across > 20 ? 3 : 2, across >= 42];
    const down = isSquare ? across : Math.max(11, Math.round(across / 2.6));
    const columns = Math.floor((room + gap) / (across + gap));
    const pitch = down + gap + (hasCaption ? CAPTION_HEIGHT : 0);
    const heights = totals.map((count) => Math.max(30, Math.ceil(count / columns) * pitch) + 2);
    const fits = columns > 0 && heights.reduce((sum, each) => sum + each) - gap <= height;
    // Short rows spread out.
    const spare = Math.floor(room / Math.max(...totals)) - across;
    const spacing = Math.max(gap, Math.min(4 * gap, spare));
    // Slightly smaller tiles are worth it if each family then takes one row.
    const nearlyUnwraps = spare < gap && spare > -0.2 * across;
    if ((fits && !nearlyUnwraps) || across <= (isSquare ? 16 : 22)) {
      return { across, down, gap, spacing, hasCaption };
    }
  }
}

export class Wall {
  constructor({ onToggle, onPoint }) {
    this.element = html("div", { class: "wall", role: "group" });
    const modelOf = ({ target }) => Number(target.closest("[data-model]")?.dataset.model);
    const point = (model) => onPoint(Number.isNaN(model) ? null : model);
    this.element.onclick = (event) => Number.isNaN(modelOf(event)) || onToggle(modelOf(event));
    // By movement, or the tile that was just clicked would at once preview its own undoing.
    this.element.onpointermove = (event) => {
      const model = modelOf(event);
      if (event.pointerType !== "touch" && !Object.is(model, this.pointed)) point(model);
      this.pointed = model;
    };
    this.element.onpointerleave = () => point(this.pointed = NaN);
    this.element.addEventListener("focusout", () => point(NaN));
    this.element.onkeydown = (event) => this.travel(event, point);
  }

  // The wall is one stop of the Tab key, and the arrows move within it.
  travel(event, point) {
    const tiles = [...this.element.querySelectorAll(".tile")];
    const here = tiles.indexOf(event.target);
    const by = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!by || here < 0) return;
    const { offsetLeft: left, offsetTop: top } = event.target;
    const ahead = by > 0 ? tiles.slice(here + 1) : tiles.slice(0, here).reverse();
    const otherRow = ahead.filter((tile) => tile.offsetTop !== top);
    const inColumn = otherRow.find((tile) => tile.offsetLeft === left) ?? otherRow[0];
    const next = /Up|Down/.test(event.key) ? inColumn : ahead[0];
    event.preventDefault();
    if (!next) return;
    [event.target.tabIndex, next.tabIndex] = [-1, 0];
    next.focus();
    point(Number(next.dataset.model));
  }

  build({ wall, search: { record: { groups } }, words, look }) {
    this.id = wall.id;
    this.tiles = wall.names.map((name, model) => {
      const about = fill(words.alone, name, wall.accuracy_texts[model]);
      const title = name === wall.descriptions[model]
        ? about
        : `${about}\n${wall.descriptions[model]}`;
      const attributes = { class: "tile", "data-model": model, "aria-label": about, title };
      return html("button", { ...attributes, tabindex: model ? -1 : 0 }, [
        html("span", { class: "face" }, pictureOf(wall, model, look), html("b"), html("i")),
        html("small", {}, html("span", {}, String(model)), wall.accuracy_texts[model]),
      ]);
    });
    this.counts = groups.names.map(() => html("small"));
    refill(
      this.element,
      groups.names.map((name, group) =>
        html("div", { class: "family-row", style: `--family: ${groups.colours[group]}` }, [
          html("div", { class: "family-name" }, html("span", {}, name), this.counts[group]),
          html("div", {}, this.tiles.filter((_, model) => wall.groups[model] === group)),
        ])
      ),
    );
    this.element.ariaLabel = words.views.models;
    this.element.classList.toggle("maps", Boolean(wall.plane));
    [this.states, this.size] = [[], null];
  }

  fit({ wall, search: { record: { groups } } }) {
    const { offsetWidth: width, offsetHeight: height } = this.element;
    if (this.size === `${width} ${height}`) return;
    this.size = `${width} ${height}`;
    // A family's name stands beside its tiles or, with little room, above them.
    const [name, tiles] = this.element.firstChild.children;
    const names = tiles.offsetTop > name.offsetTop ? name.offsetHeight * groups.totals.length : 0;
    const room = width - tiles.offsetLeft - 4;
    const { hasCaption, ...lengths } = tileSize(
      groups.totals,
      wall.plane,
      room,
      height - names - 6,
    );
    for (const [name, length] of Object.entries(lengths)) {
      this.element.style.setProperty(`--${name}`, `${length}px`);
    }
    this.element.classList.toggle("captioned", hasCaption);
  }

  // `members` maps each member to its weight, in the order that they joined.
  draw(scene, members, example) {
    const { wall, search, words, at } = scene;
    if (this.id !== wall.id) this.build(scene);
    this.fit(scene);
    const places = new Map([...members.keys()].map((model, place) => [model, place + 1]));
    const moved = search.changes[at].length === 1 && search.changes[at][0][0];
    this.tiles.forEach((tile, model) => {
      const verdict = example === null ? "" : wall.tally.alone[model][example] ? "right" : "wrong";
      const [place, glow] = [places.get(model), search.glow?.[at][model]];
      const mark = !place ? "" : search.is_numbered ? String(place) : "✓";
      const state = `tile ${verdict} ${model === moved && scene.step !== null ? "moved" : ""}`;
      if (this.states[model] === `${state}${mark} ${glow}`) return;
      this.states[model] = `${state}${mark} ${glow}`;
      Object.assign(tile, { className: state, ariaPressed: Boolean(place) });
      tile.style.setProperty("--glow", glow ?? "");
      tile.querySelector("b").textContent = mark;
    });
    const { counts, totals } = search.record.groups;
    this.counts.forEach((count, group) => {
      count.textContent = counts[at][group] + fill(words.of, totals[group]);
    });
    const [x, y] = wall.plane?.points[example] ?? [example / wall.tally?.truth.length, 0.5];
    this.element.style.setProperty("--spot", `${100 * y}% auto auto ${100 * x}%`);
    this.element.classList.toggle("unpicked", !members.size);
    this.element.classList.toggle("glowing", Boolean(search.glow));
  }
}

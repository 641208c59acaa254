// The left panel: the scores along a search, or else those of each model alone.
import { drawAxes, frameOf, rule, shareAlong } from "./axes.js";
import { bold, fill, label, svg, widthOf } from "./dom.js";

const DOTTED = { "stroke-dasharray": "2 3", "stroke-width": 1.2 };
const LABEL_HEIGHT = 32;

// The evaluation set in one word.
export function rowsOf({ rows }) {
  return rows[0].toUpperCase() + rows.split(" ")[0].slice(1);
}

function path({ x, y }, positions, scores, attributes, isStepped) {
  const d = positions.map((position, index) => {
    const [across, up] = [x(position).toFixed(1), y(scores[index]).toFixed(1)];
    return !index ? `M${across} ${up}` : isStepped ? `H${across}V${up}` : `L${across} ${up}`;
  });
  return svg("path", { d: d.join(""), fill: "none", "stroke-linejoin": "round", ...attributes });
}

function curve(frame, record, name, attributes, steps = Infinity) {
  const positions = record.positions.slice(0, steps);
  return path(frame, positions, record[name].values, attributes, record.axis === "episode");
}

function placeOf({ search: { record }, axis }, step) {
  return record.lineup ? axis.last : record.positions[step];
}

function band({ search: { record }, axis, look }, frame) {
  const { low, high } = record.chance;
  const sizes = low.slice(0, axis.last).map((_, index) => index + 1);
  const around = [...sizes, ...sizes.toReversed()];
  const scores = around.map((size, index) => (index < sizes.length ? low : high)[size - 1]);
  return path(frame, around, scores, { class: "chance", fill: look.band });
}

// On another kind of axis a pinned search has no curve, so its result is a level line.
// While the answer is hidden, it shows no result, and no more steps than the search on screen.
function ghost({ search: { record }, isShown, isHidden, isWithheld, step }, frame, pin) {
  const [own, name] = [pin.search.record, isShown("test") ? "test" : "evaluation"];
  const level = frame.y(own[name].values[pin.chosen]);
  const line = { class: "pin", stroke: pin.colour, "stroke-width": 1.8, opacity: 0.8 };
  if (name === "evaluation") line["stroke-dasharray"] = "6 3";
  if (own.lineup || record.lineup || own.axis !== record.axis) {
    return !isHidden && rule(frame.left, level, frame.right, level, pin.colour, line);
  }
  if (isHidden) return curve(frame, own, name, line, isWithheld ? step + 1 : Infinity);
  const ring = { cx: frame.x(own.positions[pin.chosen]), cy: level, r: 5, fill: "none" };
  return [curve(frame, own, name, line), svg("circle", { ...line, ...ring, class: null })];
}

function eachAlone({ search: { record: { lineup } }, look, isShown }, frame) {
  const ranks = lineup.names.map((_, index) => index + 1);
  const dots = ranks.map((rank, model) =>
    svg("circle", {
      cx: frame.x(rank),
      cy: frame.y(lineup.test.values[model]),
      r: ranks.length > 60 ? 3.5 : 5,
      fill: lineup.colours[model],
      opacity: lineup.is_kept[model] ? 1 : 0.28,
    })
  );
  const line = path(frame, ranks, lineup.evaluation.values, look.lines.evaluation);
  return [isShown("evaluation") && line, isShown("test") && dots];
}

function growing(scene, frame, name) {
  const { search: { record }, step, look, isWithheld } = scene;
  const line = look.lines[name];
  return [
    step !== null && !isWithheld && curve(frame, record, name, { ...line, opacity: 0.15 }),
    curve(frame, record, name, { ...line, class: name }, (step ?? Infinity) + 1),
  ];
}

// A line at the chosen ensemble, headed by its score, and that score's interval.
function chosenLine(scene, { x, y, top, bottom, left, right, width }) {
  const { search, chosen, look, words, isShown } = scene;
  const [at, interval] = [x(placeOf(scene, chosen)), isShown("test") && search.intervals[chosen]];
  const kept = fill(words.kept, search.record.sizes[chosen]);
  if (scene.step !== null) {
    const beside = at > width / 2 ? [at - 5, "end"] : [at + 5, "start"];
    const note = !scene.isModels &&
      label(beside[0], bottom - 6, { "text-anchor": beside[1], opacity: 0.7 }, kept);
    return svg("g", { class: "chosen" }, rule(at, top, at, bottom, look.outline), note);
  }
  const score = isShown("test") ? `${kept}: ${search.record.test.texts[chosen]}` : kept;
  const spread = interval && !scene.isModels ? ` (${interval.text})` : "";
  const room = widthOf(score + spread);
  const fitsRight = at + room < right + 8;
  const start = fitsRight ? at + 6 : Math.max(at - 6, left + room);
  const crosses = !fitsRight && start > at;
  return svg("g", { class: "chosen" }, [
    rule(at, top + (crosses ? 20 : 0), at, bottom, look.outline),
    interval &&
    rule(at, y(interval.low), at, y(interval.high), look.interval, { "stroke-width": 7 }),
    label(start, top + 14, { "text-anchor": fitsRight ? "start" : "end" }, bold(score), spread),
  ]);
}

// The dots at the step on screen. Away from the result they carry their scores.
function cursor(scene, { x, y, left, right }, names) {
  const { search: { record }, look, step } = scene;
  const shown = step ?? scene.chosen;
  const at = x(placeOf(scene, shown));
  const rising = names.toSorted((a, b) => record[a].values[shown] - record[b].values[shown]);
  return rising.map((name, index) => {
    const [height, colour] = [y(record[name].values[shown]), look.lines[name].stroke];
    const below = index < rising.length - 1;
    const style = { class: `halo ${name}-text`, fill: colour, "text-anchor": "middle" };
    const across = Math.min(right - 20, Math.max(left + 20, at));
    return [
      svg("circle", { class: `${name}-dot`, cx: at, cy: height, r: 5, fill: colour }),
      step !== null &&
      label(across, height + (below ? 21 : -11), style, bold(record[name].texts[shown])),
    ];
  });
}

// Dots at the right edge are named too, or they would seem to belong to a baseline.
function marginLabels(scene, { y, right, top, bottom, isNarrow }) {
  const { search: { record }, chosen, words, look } = scene;
  const rows = Object.entries(record.baselines).map(([name, each]) => (
    { name, text: each.test_text, at: y(each.test) }
  ));
  if (record.ceiling) {
    rows.push({
      name: words.ceiling,
      text: record.ceiling.texts[0],
      at: y(record.ceiling.values[0]),
    });
  }
  if (scene.step === null && shareAlong(scene.axis, placeOf(scene, chosen)) > 0.85) {
    for (const set of ["evaluation", "test"].filter(scene.isShown)) {
      const style = { class: `${set}-text`, fill: look.lines[set].stroke };
      rows.push({
        name: words.dots[set] ?? rowsOf(record),
        text: record[set].texts[chosen],
        at: y(record[set].values[chosen]),
        style,
      });
    }
  }
  rows.sort((a, b) => a.at - b.at);
  for (let pass = 0; pass < 30; pass++) {
    rows.slice(1).forEach((lower, index) => {
      const push = Math.max(0, LABEL_HEIGHT - lower.at + rows[index].at) / 2;
      rows[index].at = Math.max(top + 14, rows[index].at - push);
      lower.at = Math.min(bottom - 14, lower.at + push);
    });
  }
  return rows.map(({ name, text, at, style }) =>
    [name, bold(text)].map((line, index) =>
      label(right + 6, at - 3 + 15 * index, { "font-size": isNarrow ? 12 : 13, ...style }, line)
    )
  );
}

export function drawCurves(scene, width, height) {
  const { search: { record }, isShown, isHidden, look } = scene;
  const frame = frameOf(scene, width, height);
  const { left, right, top, bottom, y } = frame;
  const names = ["evaluation", "test"].filter(isShown);
  const level = (score, style) => rule(left, y(score), right + 3, y(score), look.baseline, style);
  const baselines = scene.isModels ? [] : [
    Object.values(record.baselines).map(({ test }) => level(test, DOTTED)),
    record.ceiling && level(record.ceiling.values[0], { opacity: 0.7 }),
  ];
  // An svg of its own cuts off what lies outside the axes.
  const box = { x: left, y: top, width: right - left, height: bottom - top };
  const inside = svg("svg", { ...box, viewBox: Object.values(box).join(" ") }, [
    record.chance && isShown("chance") && band(scene, frame),
    record.greedy && ["evaluation", "test"].filter(isShown).map((name) => {
      const line = { ...look.lines[name], stroke: look.greedy, "stroke-width": 1.2 };
      return path(frame, record.greedy.positions, record.greedy[name], {
        ...line,
        class: "greedy",
      });
    }),
    scene.ghosts.map((pin) => ghost(scene, frame, pin)),
  ]);
  const description = { role: "img", "aria-label": record.title };
  const element = svg("svg", {
    width,
    height,
    "font-size": scene.isModels ? 12 : 14,
    ...description,
  }, [
    drawAxes(scene, frame),
    inside,
    !isHidden && [...baselines, chosenLine(scene, frame)],
    !isHidden && !scene.isModels && svg("g", {}, marginLabels(scene, frame)),
    record.lineup ? eachAlone(scene, frame) : names.map((name) => growing(scene, frame, name)),
    cursor(scene, frame, names),
  ]);
  return { element, frame };
}

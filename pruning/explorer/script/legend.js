// What the legend lists, for the page and for a downloaded picture.
import { rule } from "./axes.js";
import { isSame, svg } from "./dom.js";

export const SAMPLE_WIDTH = 24;

// A pin goes by its method, and by whatever else sets it apart from the search on screen.
function pinName({ query }, other) {
  const differs = (name) =>
    name !== "method" && query[name] && other[name] &&
    !isSame(query[name], other[name]);
  const differences = Object.keys(query).filter(differs);
  const said = differences.map((name) => `${name.replaceAll("_", " ")} ${query[name]}`);
  return [query.method, ...said].join(", ");
}

export function legendEntries({ search, query, pins, look, words, isHidden, isModels }) {
  const { record } = search;
  const line = (style) => rule(0, 7, SAMPLE_WIDTH, 7, style.stroke, style);
  const dot = svg("circle", { cx: SAMPLE_WIDTH / 2, cy: 7, r: 5, fill: look.baseline });
  const patch = svg("rect", { width: SAMPLE_WIDTH, y: 1, height: 12, rx: 2, fill: look.band });
  const test = record.lineup ? [words.test_alone, dot] : [words.test, line(look.lines.test)];
  const own = [
    !search.isEmpty &&
    { name: "evaluation", text: search.evaluation_name, sample: line(look.lines.evaluation) },
    !isHidden && { name: "test", text: test[0], sample: test[1] },
    !isHidden && !isModels && record.chance &&
    { name: "chance", text: words.chance, sample: patch },
    !isHidden && !isModels && record.greedy &&
    { text: words.greedy, sample: line({ stroke: look.greedy, "stroke-width": 1.2 }) },
  ];
  const pinned = pins.map((pin) => ({
    pin,
    text: pinName(pin, query) + (isHidden ? "" : ` · ${pin.search.record.test.texts[pin.chosen]}`),
    sample: line({ stroke: pin.colour, "stroke-width": 2 }),
  }));
  return [...own.filter(Boolean), ...pinned];
}

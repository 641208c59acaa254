// Where values fall on the curves panel, and its two axes.
import { label, svg, widthOf } from "./dom.js";

// How far along the horizontal axis a position lies, from 0 to 1.
export function shareAlong({ is_log: isLog, low, high }, position) {
  const warp = isLog ? Math.log : Number;
  return (warp(position) - warp(low)) / (warp(high) - warp(low));
}

export function frameOf(scene, width, height) {
  const isNarrow = width < 520;
  // Beside the models there is room for the curves alone.
  const [left, right] = scene.isModels
    ? [36, width - 6]
    : isNarrow
    ? [40, width - 70]
    : [60, width - 88];
  const [top, bottom] = scene.isModels ? [0, height - 18] : [isNarrow ? 22 : 4, height - 46];
  const ranges = [scene, ...scene.ghosts].map(({ search }) => search.range);
  const least = Math.min(...ranges.map((range) => range[0]));
  const most = Math.max(...ranges.map((range) => range[1]));
  // With room under the curves, and above them for the label of the result.
  const [below, above] = scene.isModels ? [6, 18] : [18, 30];
  const pixel = (most - least) / (bottom - top - below - above);
  const [low, high] = [least - below * pixel, most + above * pixel];
  const x = (position) => left + (right - left) * shareAlong(scene.axis, position);
  const y = (score) => bottom - ((bottom - top) * (score - low)) / (high - low);
  return { width, height, isNarrow, left, right, top, bottom, low, high, x, y };
}

export function rule(x1, y1, x2, y2, stroke, more = {}) {
  return svg("line", { x1, y1, x2, y2, stroke, ...more });
}

function scoreTicks({ low, high, top, bottom, y }, isShare) {
  const rough = ((high - low) * Math.min(36, (bottom - top) / 5)) / (bottom - top);
  const power = 10 ** Math.floor(Math.log10(rough));
  const stride = Math.max(0.01, [1, 2, 5, 10].find((first) => first * power >= rough) * power);
  const ticks = [];
  // None under the label of the result.
  for (
    let mark = Math.ceil(low / stride);
    y(mark * stride) > top + Math.min(22, (bottom - top) / 9);
    mark++
  ) {
    ticks.push(mark * stride + 0);
  }
  return ticks.filter((tick) => !isShare || (tick >= 0 && tick <= 1.0001));
}

export function drawAxes({ axis, search: { record }, look, words, isModels }, frame) {
  const { left, right, top, bottom, x, y, isNarrow } = frame;
  const [middle, end] = ["middle", "end"].map((anchor) => ({ "text-anchor": anchor }));
  const written = new Intl.NumberFormat("en", { style: record.is_share ? "percent" : "decimal" });
  const rows = scoreTicks(frame, record.is_share).map((tick) => [
    rule(left, y(tick), right, y(tick), look.grid),
    label(left - 6, y(tick) + 5, end, written.format(tick).replace("-", "−")),
  ]);
  // From the right, leaving out those for which there is no room.
  let taken = Infinity;
  const columns = [...axis.ticks.keys()].reverse().map((index) => {
    const [at, text] = [x(axis.ticks[index]), axis.tick_texts[index]];
    if (at + widthOf(text) / 2 + 6 > taken) return null;
    taken = at - widthOf(text) / 2;
    return label(at, bottom + (isModels ? 14 : 19), middle, text);
  });
  const turned = { ...middle, transform: `translate(13 ${(top + bottom) / 2}) rotate(-90)` };
  const across = isNarrow ? frame.width / 2 : (left + right) / 2;
  return svg("g", { class: "axes" }, rows, columns, [
    rule(left, bottom, right, bottom, look.outline),
    !isModels &&
    label(across, bottom + 40, { ...middle, "font-size": isNarrow ? 13 : 14 }, axis.title),
    isModels &&
    label((left + right) / 2, bottom - 4, { ...middle, opacity: 0.65 }, words.along[record.axis]),
    !isModels && label(0, isNarrow ? 14 : 0, isNarrow ? {} : turned, record.metric_title),
  ]);
}

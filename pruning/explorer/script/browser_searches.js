// The searches that the script makes for itself, so that a click or a slider answers at once:
// an ensemble picked by hand, and forward selection by the user's own prices.
import { modelCount } from "./cards.js";
import { fill } from "./dom.js";
import { dot, forward, Tally, total } from "./tally.js";

export const NOBODY = "none";

// A library's record, with its votes ready to be counted.
export function openWall(wall) {
  const tally = (votes) => votes && new Tally(votes, wall.names.length, wall.classes.length);
  const onScreen = tally(wall.evaluation);
  // A search has no use for the cells of the maps.
  const examples = onScreen?.votes.map((votes) => votes.subarray(0, onScreen.truth.length));
  const searching = onScreen && Object.assign(tally(wall.evaluation), { votes: examples });
  return { ...wall, tally: onScreen, searching, testing: tally(wall.test) };
}

// As Python writes it, which rounds an exact half to the even digit.
export function percent(share) {
  const points = 100 * share;
  return `${(points % 1 === 0.25 ? points - 0.05 : points).toFixed(1)}%`;
}

// The models in their order and how many were picked, or nothing if only Python can tell.
function rankingOf(query, { prices }, { searching, names }) {
  if (query.method !== "HAND") {
    const amounts = prices.names.map((name) => Number(query[name]));
    if (!amounts.every((price) => Number(price.toFixed(2)) === price)) return;
    return [forward(searching, { amounts, focus: query.focus === "True" }), 0];
  }
  const picked = query.picked === NOBODY ? [] : query.picked.split(",").map(Number);
  if (!picked.every((model) => model in names) || new Set(picked).size < picked.length) return;
  if (query.then === "stop") return [picked, picked.length];
  const listed = prices.presets[query.then];
  return listed && [forward(searching, listed, picked), picked.length];
}

// The scores along a ranking, with the examples that are right after each step.
function along(tally, ranking) {
  tally.clear();
  const rights = ranking.map((model) => tally.cast(model, 1).isRight());
  const values = rights.map((right) => total(right) / right.length);
  return { values, texts: values.map(percent), rights };
}

// How many of the mistakes before it a model gets right, and how many there were.
function helpOf(own, before) {
  return before && [total(own) - dot(own, before), before.length - total(before)];
}

function groupsAlong(groups, wall, ranking) {
  const counts = [];
  for (const model of ranking) {
    counts.push([...(counts.at(-1) ?? groups.totals.map(() => 0))]);
    counts.at(-1)[wall.groups[model]]++;
  }
  if (!counts.length) counts.push(groups.totals.map(() => 0));
  const shares = counts.map((row, step) => row.map((count) => count / (step + 1)));
  return { ...groups, counts, shares };
}

function sentence(words, name, step, picks, help) {
  const opening = step < picks ? words.picked : step ? words.joins : words.first;
  const mistakes = help && fill(words.mistakes[help[1] === 1 ? 0 : 1], help[1]);
  const parts = [fill(opening, name), help?.[1] && fill(words.helps, help[0], mistakes)];
  return [...parts, step === 1 && words.two_tie].filter(Boolean).join(" ");
}

// The options that differ from the usual, as pins.py writes them.
function changedOptions(query, { methods, controls }) {
  const own = methods[query.method].controls.map((index) => controls[index]);
  return own.filter(({ name }) => name !== "size").map(({ name, kind, default: usual }) => {
    const isWhole = kind === "slider" && Number.isInteger(Number(query[name]));
    return [name, isWhole ? Number(query[name]).toFixed(1) : query[name], usual];
  }).filter(([, text, usual]) => text !== usual);
}

// `base` is any search of Python's on the same library, and lends what they all share.
export function countedSearch(query, form, wall, base) {
  const [ranking, picks] = rankingOf(query, form, wall) ?? [];
  if (!ranking) return;
  const { words, methods: { [query.method]: method } } = form;
  const [evaluation, test] = [wall.searching, wall.testing].map((tally) => along(tally, ranking));
  const { alone } = wall.searching;
  const help = ranking.map((model, step) => helpOf(alone[model], evaluation.rights[step - 1]));
  const from = Math.max(0, picks - 1);
  const chosen = evaluation.values.indexOf(Math.max(...evaluation.values.slice(from)), from);
  const isEmpty = !ranking.length;
  const sizes = isEmpty ? [0] : ranking.map((_, step) => step + 1);
  const names = ranking.map((model) => wall.names[model]);
  const options = changedOptions(query, form);
  const said = options.map(([name, text]) => `${name} ${text}`).join(", ");
  const caption = `${wall.caption} · ${query.method}${said && ` (${said})`}`;
  const scores = [...evaluation.values, ...test.values, ...base.range];
  const record = {
    ...base.record,
    title: method.title,
    caption,
    axis: "size",
    positions: isEmpty ? [1] : sizes,
    sizes,
    moves: sizes.map((size, step) => fill(words.added, modelCount(words, size), names[step] ?? "")),
    evaluation,
    test,
    chosen: Math.max(0, chosen),
    groups: groupsAlong(base.record.groups, wall, ranking),
    lineup: null,
  };
  return {
    ...base,
    query: { ...query, size: query.size && "first-peak" },
    pin: query.method + wall.pin +
      options.map(([name, text]) => `~${name}.${encodeURIComponent(text)}`).join(""),
    record,
    axes: wall.axes,
    range: [Math.min(...scores), Math.max(...scores)],
    is_nested: true,
    is_numbered: true,
    isEmpty,
    stops: { "first-peak": chosen, "smallest-peak": chosen },
    intervals: {},
    sentences: isEmpty
      ? [words.nobody]
      : names.map((name, step) => sentence(words, name, step, picks, help[step])),
    changes: isEmpty ? [[]] : ranking.map((model) => [[model, 1]]),
    glow: null,
    summary: method.summary,
    notes: [],
    caption_without_size: caption,
    file_stem: base.file_stem.replace(base.query.method, query.method),
  };
}

// One example's ballot: who said what, the count, and how a tie was settled.
import { fill, html, svg } from "./dom.js";
import { total } from "./tally.js";
import { symbolOf } from "./vote.js";

const MOST_CHIPS = 60;

function badge({ colours, classes }, label) {
  const symbol = svg("svg", { viewBox: "-1.4 -1.4 2.8 2.8" }, symbolOf(label, colours[label]));
  return html("b", { class: "class" }, symbol, classes[label]);
}

export function drawBallot({ wall, search, words }, members, verdict, example) {
  const { tally, names, colours, classes } = wall;
  const [truth, said] = [tally.truth[example], verdict?.said[example]];
  const camps = classes.map((_, label) => {
    const voters = [...members.keys()].filter((model) => tally.votes[model][example] === label);
    return { label, voters, count: total(voters.map((model) => members.get(model))) };
  }).filter(({ count }) => count).sort((one, other) => other.count - one.count);
  const chip = (model) => html("span", { title: names[model] }, String(model));
  const rows = camps.map(({ label, voters, count }) =>
    html("div", { class: "camp", style: `--class: ${colours[label]}` }, [
      html("span", {}, fill(words.votes[count === 1 ? 0 : 1], count), badge(wall, label)),
      voters.slice(0, MOST_CHIPS).map(chip),
      voters.length > MOST_CHIPS && "…",
    ])
  );
  const isTied = camps[1]?.count === camps[0]?.count;
  const rule = !search.is_plurality ? words.not_by_count : isTied && words.tie;
  const outcome = said === truth ? words.vote_right : words.vote_wrong;
  const helpers = tally.alone.filter((isRight, model) => isRight[example] && !members.has(model));
  return [
    html("p", {}, fill(words.example_is, String(wall.examples[example])), badge(wall, truth)),
    rows,
    html("p", {}, [
      verdict && [rule && `${fill(rule, classes[said])} `, html("b", {}, outcome), " "],
      said !== truth && fill(words.helpers[Math.min(2, helpers.length)], helpers.length),
    ]),
  ];
}

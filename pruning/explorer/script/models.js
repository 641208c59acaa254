// The view of models: the wall, their vote, and the ballot of one example.
import { drawBallot } from "./ballot.js";
import { modelCount } from "./cards.js";
import { percent } from "./browser_searches.js";
import { fill, html, refill } from "./dom.js";
import { codesOf } from "./tally.js";
import { Vote } from "./vote.js";
import { Wall } from "./model_tiles.js";

// Each member's weight after a step, in the order that they joined.
export function membersAt({ changes }, step) {
  const members = new Map();
  for (const [model, weight] of changes.slice(0, step + 1).flat()) {
    weight ? members.set(model, weight) : members.delete(model);
  }
  return members;
}

// The script counts a plurality. Any other vote is as Python has told it, if it has.
function verdictOf({ wall, search }, members, step) {
  if (!wall.tally || !members.size) return;
  if (search.is_plurality) return wall.tally.setTo(Object.fromEntries(members)).verdict();
  const [said, lead] = search.verdicts?.[step]?.map(codesOf) ?? [];
  return said && { said, lead: Float32Array.from(lead, (shade) => shade / wall.shades) };
}

export class Models {
  pointed = null;

  constructor({ onModel, onExample }) {
    const onPoint = (model) => {
      this.pointed = model;
      if (this.scene?.canPick) this.draw(this.scene);
    };
    const onToggle = (model) => {
      this.pointed = null;
      onModel(model);
    };
    this.wall = new Wall({ onToggle, onPoint });
    this.vote = new Vote((at) => onExample(this.scene.wall.examples[at]));
    const names = ["wall-heading", "vote-heading", "effect", "ballot"];
    const parts = names.map((name) => html("div", { class: name }));
    [this.wallHeading, this.voteHeading, this.effect, this.ballot] = parts;
    this.ballotText = html("div", { "aria-live": "polite" });
    const onclick = () => onExample(this.scene.wall.examples[this.vote.next(-1, true)]);
    this.mistake = html("button", { onclick });
    this.ballot.append(this.ballotText, this.mistake);
    this.elements = [...parts, this.wall.element, this.vote.element];
  }

  draw(scene) {
    const { wall, search, words, at } = this.scene = scene;
    const place = wall.examples?.indexOf(scene.example) ?? -1;
    const [members, example] = [membersAt(search, at), place < 0 ? null : place];
    const verdict = verdictOf(scene, members, at);
    this.wall.draw(scene, members, example);
    const key = search.glow ? words.glow : wall.plane ? words.maps : words.strips;
    const hint = scene.canPick && !search.glow ? `${key} ${words.click_model}` : key;
    const count = modelCount(words, wall.names.length);
    refill(this.wallHeading, html("b", {}, count), example === null ? hint : words.lit);

    const other = this.previewed(members);
    // After Add all, the last model's effect would pass for that of them all.
    const isOneMove = scene.step !== null || (scene.isByHand && members.size < wall.names.length);
    const [shown, before] = other
      ? [verdictOf(scene, other), verdict]
      : [verdict, isOneMove && at ? verdictOf(scene, membersAt(search, at - 1), at - 1) : null];
    this.vote.draw(scene, other ?? members, shown, before, example);
    const change = other && (other.has(this.pointed) ? words.with : words.without);
    const heading = change
      ? fill(change, wall.names[this.pointed])
      : words.vote_of[Math.min(2, members.size)];
    refill(this.voteHeading, html("b", {}, fill(heading, members.size)));
    refill(this.effect, shown && this.counts(shown, before, other));

    const ballot = example === null
      ? wall.tally && [wall.plane && `${words.map} `, words.click_example]
      : drawBallot(scene, members, verdict, example);
    refill(this.ballotText, ballot);
    this.ballot.classList.toggle("blank", !ballot);
    this.mistake.textContent = example === null ? words.a_mistake : words.next_mistake;
    this.mistake.hidden = !verdict ||
      wall.tally.truth.every((label, each) => label === verdict.said[each]);
  }

  // The ensemble that a click on the model under the pointer would make.
  previewed(members) {
    const { search, wall, canPick } = this.scene;
    if (this.pointed === null || !canPick || !search.is_plurality || !wall.tally) return;
    const other = new Map([...members.keys()].map((model) => [model, 1]));
    other.delete(this.pointed) || other.set(this.pointed, 1);
    return other.size ? other : undefined;
  }

  // The key to the marks on the vote, with how many there are of each.
  counts(verdict, before, isPreview) {
    const { wall: { tally: { truth }, test }, search, words } = this.scene;
    const count = (is, was) =>
      truth.filter((label, at) =>
        (verdict.said[at] === label) === is && (!was || (was.said[at] === label) !== is)
      ).length;
    const key = (name, text) => html("span", { class: `key ${name}` }, text);
    const score = isPreview && search.is_countable && test && percent(count(true) / truth.length);
    return [
      key("wrong", fill(words.wrong_of, count(false), truth.length)),
      before && key("fixed", fill(words.fixed, count(true, before))),
      before && key("broken", fill(words.broken, count(false, before))),
      score && html("b", {}, score),
    ];
  }
}

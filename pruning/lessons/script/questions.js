// What a page asks of the student: a question with options, or the playground's prompts.
import { fill, html, refill } from "../../explorer/script/dom.js";
import { membersAt } from "../../explorer/script/models.js";

const drawn = new WeakMap();

// Whether an element must be drawn again, as what it shows is not what it was.
function isStale(element, ...state) {
  const [before, now] = [drawn.get(element), JSON.stringify(state)];
  drawn.set(element, now);
  return before !== now;
}

// Python has made this markup from Markdown, in which anyone's text is escaped.
export function prose(element, markup = "") {
  if (isStale(element, markup)) element.innerHTML = markup;
  return element;
}

export function drawQuestion(element, { question, options, answer }, guess, words, onGuess) {
  if (!isStale(element, question, options, answer, guess)) return;
  if (!question) return refill(element);
  const hadFocus = element.matches(":focus-within");
  const radios = options.map((_, index) => {
    const [checked, onchange] = [String(index) === guess, () => onGuess(String(index))];
    return html("input", { type: "radio", name: "guess", checked, onchange });
  });
  const labels = options.map(([text], index) =>
    html("label", {}, radios[index], prose(html("div"), text))
  );
  const [told, chosen] = [prose(html("div"), answer), options[guess]];
  const verdict = chosen?.[1] ? "right" : "wrong";
  if (chosen) told.firstChild?.prepend(html("b", { class: verdict }, words[verdict]), " ");
  refill(element, prose(html("div"), question), labels, [
    html("div", { "aria-live": "polite" }, chosen && told),
    !options.length && html("details", {}, html("summary", {}, words.answer), told),
  ]);
  if (hadFocus) radios[guess]?.focus();
}

function isRightAt({ wall: { tally, examples }, search, example }, step) {
  const column = examples.indexOf(example);
  const members = Object.fromEntries(membersAt(search, step));
  return column >= 0 && tally.setTo(members).winner(column) === tally.truth[column];
}

// Whether the ensemble that the student has picked does what each prompt asks.
const GOALS = {
  best: ({ wall: { accuracies } }, members) =>
    members.length === 1 && accuracies[members[0]] === Math.max(...accuracies),
  three: ({ search: { record }, at }, members) =>
    members.length > 2 && record.evaluation.values[at] > record.baselines["Best single"].evaluation,
  mend: (scene) => scene.at > 0 && isRightAt(scene, scene.at) && !isRightAt(scene, scene.at - 1),
  beat: ({ isHidden, wall }, members) => !isHidden || members.length === wall.names.length,
};

export function drawPrompt(element, { prompts }, scene, view, words, onward, onTask) {
  const index = view.task - 1 in prompts ? view.task - 1 : 0;
  const { name, prompt, done } = prompts[index];
  // The last explanation stays while the student watches the search.
  const isDone = (scene.isByHand || name === "beat") &&
    GOALS[name](scene, [...membersAt(scene.search, scene.at).keys()]);
  if (!isStale(element, prompt, done, isDone) && element.firstChild) return;
  const hadFocus = element.matches(":focus-within");
  const go = (by, text, kind) =>
    html("button", { class: kind, onclick: () => onTask(String(index + 1 + by)) }, text);
  const forward = isDone ? go(1, words.onward, "button") : go(1, words.skip, "quiet");
  element.classList.toggle("done", isDone);
  refill(element, [
    html("span", { class: "count" }, isDone ? "✓" : fill(words.prompt, index + 1, prompts.length)),
    prose(html("div", { "aria-live": "polite" }), isDone ? done : prompt),
    index > 0 && go(-1, words.back, "quiet"),
    index + 1 < prompts.length ? forward : onward,
  ]);
  if (hadFocus) element.lastChild.focus();
}

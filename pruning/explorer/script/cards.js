// The row of results: the pruned ensemble, and the two things that it has to beat.
import { fill, html } from "./dom.js";
import { helpMark } from "./fields.js";

export function modelCount(words, size) {
  return fill(words.models[size === 1 ? 0 : 1], size);
}

// While the test score of picked models is hidden, the evaluation score takes its place.
export function drawCards({ search, chosen, words, isHidden, isWithheld, isByHand }) {
  const { sizes, evaluation, test, baselines, rows } = search.record;
  const pruned = {
    size: isWithheld ? null : sizes[chosen],
    test_text: test.texts[chosen],
    evaluation_text: !isWithheld && evaluation.texts[chosen],
    interval_text: search.intervals[chosen]?.text,
  };
  return search.cards.map(({ name, help, remark }) => {
    const standing = baselines[name] ?? pruned;
    const interval = !isHidden && standing.interval_text;
    const guided = standing.evaluation_text && fill(words.on_rows, standing.evaluation_text, rows);
    const bounds = interval &&
      html("span", { class: "bounds" }, words.interval, html("span", {}, interval));
    const [score, first, second] = isHidden && !isWithheld
      ? [standing.evaluation_text ?? "–", fill(words.on_rows, "", rows), words.test_hidden]
      : [isHidden ? "?" : standing.test_text, search.score_name, remark ?? guided];
    const lines = [
      html("span", {}, first, bounds),
      html("span", { class: second === remark ? "remark" : "guided" }, second),
    ];
    const title = isByHand && standing === pruned ? words.yours : name;
    return html("div", { class: "card", role: "group", "aria-label": name }, [
      html("div", { class: "heading" }, [
        html("b", {}, title),
        standing.size && html("span", { class: "size" }, modelCount(words, standing.size)),
        helpMark(help),
      ]),
      html("div", { class: "score" }, html("b", {}, score), html("small", {}, lines)),
    ]);
  });
}

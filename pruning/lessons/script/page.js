// A lesson, the playground or any other page that pages.py describes: text, controls and a figure.
//
// As in the explorer, a view is the text of a link, and is all the state there is. A host calls
// `update` with a page, and again with another if a view names a state that this one lacks.
import { html, isSame, refill } from "../../explorer/script/dom.js";
import { field } from "../../explorer/script/fields.js";
import { unpack } from "../../explorer/script/searches.js";
import explorerStyle from "../../explorer/script/style.css" with { type: "text" };
import { Figure } from "./figure.js";
import pageStyle from "./page.css" with { type: "text" };
import { drawPrompt, drawQuestion, prose } from "./questions.js";

const PARTS = ["problems", "idea", "knobs", "prompt", "reading", "question", "onward", "note"];
// What a view holds beside its controls and its figure.
const PROGRESS = ["guess", "task"];

export class Page {
  view = {};
  queue = Promise.resolve();

  // The host has `tell(view, ticket)`, `plotly()`, and `link(query)` and `next(name)`, which give
  // the attributes of a link.
  constructor(parent, host) {
    this.host = host;
    for (const name of PARTS) this[name] = html("div", { class: name });
    [this.title, this.caption] = [html("h1"), html("h2")];
    this.figure = new Figure(host.plotly, {
      onChange: (view) =>
        this.change(view, Object.keys(this.view).filter((name) => !this.isOwn(name))),
      onShow: (step, scene) => this.showWords(step, scene),
    });
    this.frame = html("div", { class: "frame" }, this.caption, html("slot"));
    const words = html("div", { class: "words" }, this.title, this.idea);
    const stage = html("div", { class: "show" }, this.knobs, this.prompt, this.frame, this.reading);
    const after = html("div", { class: "after" }, this.question, this.onward, this.note);
    this.root = html("article", { hidden: true }, this.problems, words, stage, after);
    // Plotly's styles would not reach into a shadow root, so the figure stays outside, in a slot.
    this.element = html("div", { class: "pruning-page" }, this.figure.element);
    const style = html("style", {}, explorerStyle, pageStyle);
    this.element.attachShadow({ mode: "open" }).append(style, this.root);
    parent.append(this.element);
  }

  update(message) {
    return this.queue = this.queue.then(() => this.receive(message)).catch(reportError);
  }

  async receive({ page: packed, view, heard }) {
    const [before, page] = [this.page, packed === this.packed ? this.page : await unpack(packed)];
    [this.page, this.packed] = [page, packed];
    const isAnother = page.name !== before?.name;
    if (isAnother) this.build(page);
    // A host that has not heard the latest change would undo it.
    if (isAnother || !this.ticket || this.ticket === heard) [this.view, this.ticket] = [view, null];
    await this.show();
  }

  build({ controls, layout }) {
    this.fields = controls.map((control) =>
      field(control, (value) => {
        // Picks and steps mean nothing on another figure.
        this.change({ [control.name]: value }, ["picked", "then", "example", "step", "test_set"]);
      })
    );
    refill(this.knobs, this.fields.map(({ element }) => element));
    Object.assign(this.root, { className: `page ${layout}`, hidden: false });
  }

  isOwn(name) {
    return PROGRESS.includes(name) || this.page.controls.some((control) => control.name === name);
  }

  change(changes, forgotten = []) {
    const kept = Object.entries(this.view).filter(([name]) => !forgotten.includes(name));
    this.view = { ...Object.fromEntries(kept), ...changes };
    this.ticket = Math.random().toString(36).slice(2);
    this.host.tell(this.view, this.ticket);
    return this.show();
  }

  // The state of a lesson with no control is its step.
  stateAt(step) {
    const { controls, states } = this.page;
    const values = controls.map((control) => valueOf(control, this.view));
    return controls.length ? states[values.join("_")] : states[step] ?? states[""];
  }

  async show() {
    const { page, view } = this;
    const state = this.stateAt(view.step);
    page.controls.forEach((control, index) => this.fields[index].show(valueOf(control, view)));
    this.root.classList.toggle("awaited", !state);
    if (!state) return;
    const figure = page.figures[state.figure];
    this.title.textContent = page.title;
    this.caption.textContent = figure.title ?? "";
    this.frame.classList.toggle("plotted", Boolean(figure.title));
    refill(this.problems, page.problems.map((problem) => html("p", { role: "alert" }, problem)));
    this.showWords(view.step);
    const ofFigure = Object.entries(view).filter(([name]) => !this.isOwn(name));
    await this.figure.show(figure, Object.fromEntries(ofFigure));
  }

  // Also at each step of an animation, so only what has changed is drawn again.
  showWords(step, scene) {
    const [{ page, view, host }, state] = [this, this.stateAt(step)];
    if (!state) return;
    for (const name of ["idea", "reading", "note"]) prose(this[name], state[name]);
    const onward = page.next &&
      html("a", { class: "button", ...host.next(page.next.name) }, page.next.text);
    if (state.prompts && scene) {
      drawPrompt(
        this.prompt,
        state,
        scene,
        view,
        page.words,
        onward,
        (task) => this.change({ task }),
      );
    } else if (!state.prompts) refill(this.prompt);
    drawQuestion(this.question, state, view.guess, page.words, (guess) => this.change({ guess }));
    const links = JSON.stringify([page.name, state.query]);
    if (links === this.links) return;
    this.links = links;
    refill(
      this.onward,
      state.query && [onward, prose(html("a", host.link(state.query)), state.link)],
    );
  }

  destroy() {
    this.figure.clear();
    this.element.remove();
  }
}

// The attributes of a link. A plain click calls `follow`, and any other opens the address.
export function linkTo(start, query, follow) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    follow();
  };
  return { href: start + new URLSearchParams(query), onclick };
}

// A control's value in a view, or its default if that is not one that it can take.
export function valueOf({ name, choices, values, low, high, default: usual }, view) {
  const text = view[name];
  if (choices) return choices.some(([value]) => value === text) ? text : usual;
  if (values) return values.find((value) => isSame(value, text)) ?? usual;
  return /^\d+$/.test(text) && text >= low && text <= high ? String(Number(text)) : usual;
}

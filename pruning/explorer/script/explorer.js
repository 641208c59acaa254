// The explorer. It shows whichever search its controls mean, and tells its host of every change.
//
// A view is the text of a link: the method, its options, and the fields of message.py's Display.
// It is all the state there is: a control calls `change`, and `scene` derives the picture from it.
// A host calls `update` with what message.py makes, and answers a view that was not among the ready.
import { Player } from "../../charts/browser/player.js";
import playerStyle from "../../charts/browser/player.css" with { type: "text" };
import { shareAlong } from "./axes.js";
import { drawCards, modelCount } from "./cards.js";
import { Controls } from "./controls.js";
import { fill, html, icon, refill } from "./dom.js";
import { download } from "./download.js";
import { Panels } from "./panels.js";
import { listed, Pins } from "./pins.js";
import { Searches, unpack, unpackSearches } from "./searches.js";
import explorerStyle from "./style.css" with { type: "text" };

const TOOL_ICONS = {
  pin: "M9 4h6l-1 6 3.5 4h-11L10 10zM12 14v6",
  hide: "M3 12c4-8 14-8 18 0-4 8-14 8-18 0zM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5",
  download: "M12 4v11m-4-4 4 4 4-4M5 19h14",
};

export class Explorer {
  view = {};
  pinned = new Pins();
  received = {};
  queue = Promise.resolve();

  // `tell` gets each new view, with a ticket that the host hands back as `heard`.
  constructor(parent, tell = () => {}) {
    this.tell = tell;
    this.controls = new Controls((changes) => this.edit(changes));
    this.panels = new Panels({
      onPick: (step) => this.player.settle(step),
      onToggle: (name) => this.toggle(name),
      onUnpin: (pin) => this.unpin(pin),
    });
    [this.cards, this.tools, this.status] = ["cards", "tools", "status"].map((name) =>
      html("div", { class: name })
    );
    [this.why, this.notes] = ["why", "notes"].map((name) => html("p", { class: name }));
    this.title = html("h2");
    const header = html("header", {}, this.title, this.tools);
    const picture = html("div", { class: "picture" }, this.panels.element);
    this.player = new Player(picture, () => this.draw(), (step) => this.settle(step));
    picture.append(this.why);
    this.figure = html("section", { class: "figure" }, header, picture, this.status);
    const parts = [this.controls.element, this.cards, this.figure, this.notes];
    this.root = html("div", { class: "explorer empty" }, parts);
    // A shadow root keeps the host's styles and MathJax out, and the attribute Jupyter's shortcuts.
    this.element = html("div", { class: "pruning-explorer", "data-lm-suppress-shortcuts": "true" });
    const style = html("style", {}, playerStyle, explorerStyle);
    this.element.attachShadow({ mode: "open" }).append(style, this.root);
    parent.append(this.element);
  }

  update(message) {
    return this.queue = this.queue.then(() => this.receive(message)).catch(reportError);
  }

  async receive(message) {
    const isNewSetup = message.setup !== this.received.setup;
    const parts = ["form", "ready", "answer", "pinned"];
    const [form, ready, answer, pinned] = await Promise.all(parts.map((name) => {
      const isNews = isNewSetup || message[name] !== this.received[name];
      return isNews && message[name] && (name === "form" ? unpack : unpackSearches)(message[name]);
    }));
    const isNewForm = message.form !== this.received.form;
    this.received = message;
    if (isNewSetup) this.searches = new Searches();
    if (ready) this.searches.ready = ready;
    if (answer) this.searches.remember(answer);
    for (const search of pinned || []) {
      this.pinned.remember({ search, chosen: search.record.chosen, query: search.query });
    }
    if (isNewForm) this.build(form);
    // A host that has not heard the latest change would undo it.
    if (!this.ticket || this.ticket === message.heard) this.adopt(message.view);
    this.show();
  }

  build(form) {
    const { words, downloads } = this.form = form;
    const tool = (name, text, help, onclick) =>
      html("button", { class: name, title: help, onclick }, icon(TOOL_ICONS[name]), [
        html("span", {}, text),
      ]);
    this.controls.build(form);
    this.pinButton = tool("pin", words.pin, words.pin_help, () => this.pin());
    this.hideButton = tool("hide", words.hide, words.hide_help, () => this.hide());
    const files = downloads.map(({ ending, label, help }) =>
      tool("download", label, help, () => download(this.scene(), ending))
    );
    const hasChoices = Object.keys(form.methods).length > 1;
    refill(this.tools, hasChoices && this.pinButton, this.hideButton, files);
    this.root.style.setProperty("--test", form.look.lines.test.stroke);
  }

  adopt(view) {
    const own = Object.keys(this.controls.query(view));
    const unset = [...own, ...this.form.display].map((name) => [name, undefined]);
    if (view.step !== this.view.step || view.hide !== this.view.hide) this.mustSeek = true;
    this.view = { ...this.view, ...Object.fromEntries(unset), ...view };
    this.ticket = null;
  }

  edit(changes) {
    const isNewSearch = Object.keys(changes).some((name) => !this.form.display.includes(name));
    if (isNewSearch) this.mustSeek = true;
    this.change({ ...changes, ...(isNewSearch && { step: undefined }) });
  }

  change(changes) {
    Object.assign(this.view, changes);
    this.ticket = Math.random().toString(36).slice(2);
    this.show();
    const display = this.form.display.map((name) => [name, this.view[name]]);
    const view = { ...this.controls.query(this.view), ...Object.fromEntries(display) };
    this.tell(Object.fromEntries(Object.entries(view).filter(([, text]) => text)), this.ticket);
  }

  settle(step) {
    if (!this.isWaiting) this.change({ step: step === null ? undefined : String(step + 1) });
  }

  hide() {
    this.mustSeek = true;
    this.change(this.view.hide ? { hide: undefined, step: undefined } : { hide: "answer" });
  }

  toggle(name) {
    const without = new Set(listed(this.view.without));
    without.delete(name) || without.add(name);
    this.change({ without: [...without].join() || undefined });
  }

  pin() {
    const same = this.pins.find((pin) => isSameSearch(pin, this.shown));
    if (same) return this.unpin(same);
    const pins = [...listed(this.view.pins), this.pinned.remember(this.shown)];
    this.change({ pins: pins.slice(-this.form.look.pins.length).join() });
  }

  unpin({ text }) {
    const others = listed(this.view.pins).filter((each) => each !== text);
    this.change({ pins: others.join() || undefined });
  }

  // A method's name alone means its usual search.
  findPin(text) {
    const isMethod = Object.hasOwn(this.form.methods, text);
    if (isMethod) return this.searches.find(this.controls.query({ method: text }));
    const [pin, size] = text.split("~size.");
    return this.searches.find({ size }, pin);
  }

  // Until the search that is meant arrives, the old picture stays.
  show() {
    const found = this.searches.find(this.controls.query(this.view));
    this.controls.show(this.view);
    this.isWaiting = !found;
    this.root.classList.toggle("waiting", !found);
    this.figure.ariaBusy = !found;
    this.showStatus(found || this.ticket ? null : this.received.status);
    if (!found) return this.player.timer && this.player.pause(this.player.step);

    if (!isSameSearch(found, this.shown)) this.mustSeek = true;
    this.shown = found;
    this.pins = this.pinned.of(this.view, this.form.look.pins, (text) => this.findPin(text));
    this.root.classList.remove("empty");
    this.showWords(this.scene());
    this.loadPlayer(this.scene());
  }

  showWords(scene) {
    const { search, words, isHidden } = scene;
    this.title.textContent = search.record.title;
    refill(this.cards, drawCards(scene));
    refill(this.notes, search.summary, !isHidden && search.notes.map((note) => ` ${note}`));
    this.panels.showLegend(scene);
    this.pinButton.ariaPressed = this.pins.some((pin) => isSameSearch(pin, this.shown));
    this.hideButton.lastChild.textContent = isHidden ? words.reveal : words.hide;
    this.root.classList.toggle("hidden-answer", isHidden);
  }

  showStatus(status) {
    this.status.role = status?.is_error ? "alert" : "status";
    const bar = status && !status.is_error && html("progress", { value: status.fraction || null });
    refill(this.status, status?.text, bar);
  }

  loadPlayer({ search: { record }, chosen, words, isHidden }) {
    const { moves, positions, sizes } = record;
    const [log, last] = [this.shown.search.axes.log, moves.length - 1];
    // Slowly where a log axis gives a step room, for there each step matters.
    const seconds = (step) => {
      const [here, next] = [Math.min(step, last - 1), Math.min(step + 1, last)];
      const gap = Math.abs(shareAlong(log, positions[next]) - shareAlong(log, positions[here]));
      return Math.min(1.4, Math.max(0.03, 18 * gap));
    };
    const outcome = fill(words.outcome, modelCount(words, sizes[chosen]));
    this.player.bar.hidden = !last;
    this.player.load({ labels: moves, finalLabel: isHidden ? null : outcome, chosen, seconds });
    if (!this.mustSeek) return this.player.show(this.player.step);
    this.mustSeek = false;
    const step = this.view.step - 1;
    this.player.pause(last && step in moves ? step : isHidden && last ? 0 : null);
  }

  scene() {
    const { look, words } = this.form;
    const isHidden = Boolean(this.view.hide);
    const without = [...listed(this.view.without), ...(isHidden ? ["test", "chance"] : [])];
    const isShown = (name) => !without.includes(name);
    const { axes, record } = this.shown.search;
    const axis = this.view.scale === "linear" ? axes.linear : axes.log;
    const { pins, player: { step } } = this;
    // A pin that is scored by another metric is listed, but has no place on this axis.
    const ghosts = pins.filter((pin) => pin.search.record.metric_title === record.metric_title);
    return { ...this.shown, axis, step, pins, ghosts, look, words, isHidden, isShown };
  }

  draw() {
    const scene = this.scene();
    this.panels.draw(scene);
    const sentence = scene.search.sentences[scene.step ?? scene.chosen] ?? "";
    this.why.ariaLive = this.player.timer ? "off" : "polite";
    if (this.why.textContent !== sentence) this.why.textContent = sentence;
  }

  destroy() {
    this.player.stop();
    this.panels.resizing.disconnect();
    this.element.remove();
  }
}

function isSameSearch(one, other) {
  const key = ({ search, chosen }) => `${search.pin} ${chosen}`;
  return Boolean(other) && key(one) === key(other);
}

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
import { NOBODY } from "./browser_searches.js";
import { fill, html, refill } from "./dom.js";
import modelsStyle from "./models.css" with { type: "text" };
import { membersAt, Models } from "./models.js";
import { Panels } from "./panels.js";
import { listed, Pins } from "./pins.js";
import { Searches, unpack, unpackSearches } from "./searches.js";
import explorerStyle from "./style.css" with { type: "text" };
import { Tools } from "./tools.js";

export class Explorer {
  view = {};
  pinned = new Pins();
  received = {};
  onDraw = () => {};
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
    this.models = new Models({
      onModel: (model) => this.pickOrDrop(model),
      onExample: (example) => this.change({ example: example?.toString() }),
    });
    this.panels.element.append(...this.models.elements);
    this.resizing = new ResizeObserver(() => this.shown && this.draw());
    this.resizing.observe(this.panels.element);
    this.tools = new Tools(this);
    [this.cards, this.status] = ["cards", "status"].map((name) => html("div", { class: name }));
    [this.why, this.notes] = ["why", "notes"].map((name) => html("p", { class: name }));
    this.title = html("h2");
    const header = html("header", {}, this.tools.views, this.title, this.tools.element);
    const picture = html("div", { class: "picture" }, this.panels.element);
    this.player = new Player(picture, () => this.draw(), (step) => this.settle(step));
    picture.append(html("footer", {}, this.why, this.tools.byHand));
    this.figure = html("section", { class: "figure" }, header, picture, this.status);
    const parts = [this.controls.element, this.cards, this.figure, this.notes];
    this.root = html("div", { class: "explorer empty" }, parts);
    // A shadow root keeps the host's styles and MathJax out, and the attribute Jupyter's shortcuts.
    this.element = html("div", { class: "pruning-explorer", "data-lm-suppress-shortcuts": "true" });
    const style = html("style", {}, playerStyle, explorerStyle, modelsStyle);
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
    if (isNewSetup) [this.searches, this.view.picked] = [new Searches(), undefined];
    if (ready) this.searches.ready = ready;
    if (answer) this.searches.remember(answer);
    for (const search of pinned || []) {
      this.pinned.remember({ search, chosen: search.record.chosen, query: search.query });
    }
    if (isNewForm) this.build(form);
    // A host that has not heard the latest change would undo it.
    const isHeard = !this.ticket || this.ticket === message.heard;
    const isKnown = Object.hasOwn(this.form.methods, message.view.method);
    if (isHeard) this.adopt(isKnown ? message.view : message.usual);
    this.show();
    // With no host to ask, a mistyped address shows the `usual` view.
    if (!this.isWaiting || !message.usual || this.form.can_ask) return;
    this.adopt(message.usual);
    this.show();
  }

  build(form) {
    const { look, layout } = this.form = form;
    this.controls.build(form);
    this.tools.build(form);
    this.root.classList.toggle("stage", layout === "stage");
    this.root.classList.toggle("picking", Object.hasOwn(form.methods, "HAND"));
    const { wrong, fixed, broken } = look;
    for (
      const [name, colour] of Object.entries({ wrong, fixed, broken, test: look.lines.test.stroke })
    ) {
      this.root.style.setProperty(`--${name}`, colour);
    }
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

  // The ensemble of these models, on the library that is on screen.
  pick(models, then) {
    const { wall: { need }, search: { query: { voting } } } = this.scene();
    const picked = models.join() || NOBODY;
    const shown = { hide: undefined, test_set: undefined };
    this.edit({
      method: "HAND",
      picked,
      then,
      voting: this.form.can_ask ? voting : undefined,
      ...need,
      ...shown,
    });
  }

  get members() {
    const { search, at } = this.scene();
    return [...membersAt(search, at).keys()];
  }

  pickOrDrop(model) {
    if (!this.scene().canPick || this.isWaiting) return;
    const others = this.members.filter((each) => each !== model);
    const picks = others.length < this.members.length ? others : [...others, model];
    // Python has no result for nobody's vote.
    if (picks.length || !this.form.can_ask) this.pick(picks);
    else this.why.textContent = this.form.words.last_member;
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
    const [[method, ...settings], [pin, size]] = [text.split("~"), text.split("~size.")];
    if (!Object.hasOwn(this.form.methods, method)) return;
    const named = new URLSearchParams(settings.map((each) => each.replace(".", "=")).join("&"));
    const query = this.controls.query({ ...Object.fromEntries(named), method });
    const found = this.searches.findOrCount(query, this.form);
    return !settings.length || found?.search.pin === pin
      ? found
      : this.searches.find({ size }, pin);
  }

  // Until the search that is meant arrives, the old picture stays.
  show() {
    const search = this.searches.findOrCount(this.controls.query(this.view), this.form);
    const wall = search && this.searches.wallOf(search.search);
    const found = (wall || this.view.view !== "models") && search && { ...search, wall };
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
    this.root.classList.toggle("models", this.view.view === "models");
    this.showWords(this.scene());
    this.loadPlayer(this.scene());
  }

  showWords(scene) {
    const { search, isHidden } = scene;
    this.title.textContent = search.record.title;
    refill(this.cards, drawCards(scene));
    refill(this.notes, search.summary, !isHidden && search.notes.map((note) => ` ${note}`));
    this.panels.showLegend(scene);
    this.tools.show(scene, this.pins.some((pin) => isSameSearch(pin, this.shown)));
  }

  showStatus(status) {
    this.status.role = status?.is_error ? "alert" : "status";
    const bar = status && !status.is_error && html("progress", { value: status.fraction || null });
    refill(this.status, status?.text, bar);
  }

  loadPlayer({ search: { record }, chosen, words, isWithheld, isByHand }) {
    const { moves, positions, sizes } = record;
    const [log, last] = [this.shown.search.axes.log, moves.length - 1];
    // Slowly where a log axis gives a step room, for there each step matters.
    const seconds = (step) => {
      const [here, next] = [Math.min(step, last - 1), Math.min(step + 1, last)];
      const gap = Math.abs(shareAlong(log, positions[next]) - shareAlong(log, positions[here]));
      return Math.min(1.4, Math.max(0.03, 18 * gap));
    };
    const phrase = isByHand ? words.yours_has : words.outcome;
    const outcome = fill(phrase, modelCount(words, sizes[chosen]));
    this.player.bar.hidden = !last && !isByHand;
    this.player.load({ labels: moves, finalLabel: isWithheld ? null : outcome, chosen, seconds });
    if (!this.mustSeek) return this.player.show(this.player.step);
    this.mustSeek = false;
    const step = this.view.step - 1;
    this.player.pause(last && step in moves ? step : isWithheld && last ? 0 : null);
  }

  scene() {
    const { look, words } = this.form;
    const { axes, record, query, isEmpty } = this.shown.search;
    const [isModels, isByHand] = [this.view.view === "models", query.method === "HAND"];
    // Hiding the answer withholds the steps to come as well as the test scores.
    const isWithheld = Boolean(this.view.hide);
    const isHidden = isWithheld || isEmpty || (isByHand && this.view.test_set !== "revealed");
    const without = [...listed(this.view.without), ...(isHidden ? ["test", "chance"] : [])];
    const isShown = (name) =>
      !without.includes(name) && !isEmpty && !(isModels && name === "chance");
    const axis = this.view.scale === "linear" ? axes.linear : axes.log;
    const { pins, player: { step } } = this;
    // A pin that is scored by another metric is listed, but has no place on this axis.
    const ghosts = pins.filter((pin) => pin.search.record.metric_title === record.metric_title);
    const at = Math.min(step ?? this.shown.chosen, record.moves.length - 1);
    const canPick = Object.hasOwn(this.form.methods, "HAND");
    const example = Number(this.view.example);
    const state = { isModels, isByHand, isWithheld, isHidden, isShown, canPick };
    return { ...this.shown, ...state, axis, step, at, example, pins, ghosts, look, words };
  }

  draw() {
    const scene = this.scene();
    this.panels.draw(scene);
    if (scene.isModels && scene.wall) this.models.draw(scene);
    const sentence = scene.search.sentences[scene.at] ?? "";
    this.why.ariaLive = this.player.timer ? "off" : "polite";
    if (this.why.textContent !== sentence) this.why.textContent = sentence;
    this.onDraw(scene);
  }

  destroy() {
    this.player.stop();
    this.resizing.disconnect();
    this.element.remove();
  }
}

function isSameSearch(one, other) {
  const key = ({ search, chosen }) => `${search.pin} ${chosen}`;
  return Boolean(other) && key(one) === key(other);
}

// The legend and the two panels on the page, with what a pointer can do to them.
import { drawCurves, rowsOf } from "./curves.js";
import { html, refill, svg } from "./dom.js";
import { drawFamilies } from "./families.js";
import { legendEntries, SAMPLE_WIDTH } from "./legend.js";

export class Panels {
  constructor({ onPick, onToggle, onUnpin }) {
    Object.assign(this, { onToggle, onUnpin });
    this.legend = html("div", { class: "legend" });
    this.curves = html("div", { class: "curves" });
    this.tip = html("div", { class: "tip", hidden: true }, html("div"));
    this.heading = html("b", { class: "families-heading" });
    this.families = html("div", { class: "families" });
    const plot = html("div", { class: "plot" }, this.curves, this.tip);
    const parts = [this.legend, plot, this.heading, this.families];
    this.element = html("div", { class: "panels" }, parts);
    plot.onpointermove = (event) => this.hover(event);
    plot.onpointerleave = () => (this.tip.hidden = true);
    plot.onclick = (event) => {
      if (this.frame && !this.scene.search.record.lineup) onPick(this.nearest(event).index);
    };
  }

  showLegend(scene) {
    const { words, search: { record: { groups } } } = scene;
    const focused = [...this.legend.children].findIndex((entry) => entry.matches(":focus"));
    const entries = legendEntries(scene).map(({ name, pin, text, sample }) => {
      const does = pin
        ? { class: "pinned", title: words.unpin, onclick: () => this.onUnpin(pin) }
        : name && { "aria-pressed": `${scene.isShown(name)}`, onclick: () => this.onToggle(name) };
      const key = svg("svg", { width: SAMPLE_WIDTH, height: 14, "aria-hidden": "true" }, sample);
      return html("button", does ?? { disabled: "" }, key, text);
    });
    refill(this.legend, entries);
    entries[Math.min(focused, entries.length - 1)]?.focus();
    this.heading.textContent = groups.heading;
    this.element.style.setProperty("--families", groups.names.length);
  }

  draw(scene) {
    this.scene = scene;
    const [left, right] = [this.curves, this.families].map((
      panel,
    ) => [panel.clientWidth, panel.clientHeight]);
    if (!left[0]) return;
    const { element, frame } = drawCurves(scene, ...left);
    this.frame = frame;
    refill(this.curves, element);
    refill(this.families, right[0] && drawFamilies(scene, ...right));
  }

  // The step or, in a lineup, the model under the pointer. While hidden, none of those to come.
  nearest({ clientX }) {
    const { search: { record }, isWithheld, step } = this.scene;
    const positions = record.lineup?.names.map((_, model) => model + 1) ??
      record.positions.slice(0, isWithheld ? step + 1 : Infinity);
    const pointer = clientX - this.curves.getBoundingClientRect().left;
    const gaps = positions.map((position) => Math.abs(this.frame.x(position) - pointer));
    const index = gaps.indexOf(Math.min(...gaps));
    return { index, x: this.frame.x(positions[index]) };
  }

  hover(event) {
    if (!this.frame || event.pointerType === "touch") return;
    const { search: { record }, words, isShown } = this.scene;
    const [{ index, x }, scores] = [this.nearest(event), record.lineup ?? record];
    const rows = ["evaluation", "test"].filter(isShown).map((name) =>
      html(
        "div",
        {},
        `${words.sets[name] ?? rowsOf(record)} `,
        html("b", {}, scores[name].texts[index]),
      )
    );
    refill(this.tip.firstChild, (record.lineup?.names ?? record.moves)[index], rows);
    const { top, bottom, width } = this.frame;
    Object.assign(this.tip.style, { left: `${x}px`, top: `${top}px`, height: `${bottom - top}px` });
    this.tip.classList.toggle("leftward", x > width / 2);
    this.tip.hidden = false;
  }
}

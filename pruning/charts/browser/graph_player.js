// Draws a chart with Plotly and plays its Animation (see chart.py), in the app and in HTML files.
import { Player } from "./player.js";

export class GraphPlayer {
  constructor(parent, plotly) {
    this.plotly = plotly;
    this.graph = parent.appendChild(document.createElement("div"));
    this.onSettle = this.onShow = () => {};
    this.player = new Player(parent, (step) => this.show(step), (step) => {
      this.unanswered.push(step);
      this.onSettle(step);
    });
    this.resizing = new ResizeObserver(() => this.graph.offsetWidth && this.fit());
  }

  // Take up a chart, or a step that was chosen elsewhere.
  load({ id, figure, config, animation, step }) {
    const isNew = id !== this.id;
    const isEcho = !isNew && this.unanswered.includes(step);
    const hasMoved = step !== this.loadedStep;
    Object.assign(this, { id, figure, animation, loadedStep: step });
    this.unanswered = isNew ? [] : this.unanswered.slice(this.unanswered.indexOf(step) + 1);
    this.draw(figure, config);
    this.player.bar.hidden = !animation;
    if (!animation) return;
    this.player.load({ ...animation, finalLabel: animation.final_label });
    if (isNew || (hasMoved && !isEcho)) this.player.pause(step);
    else this.show(this.player.step);
  }

  draw(figure, config) {
    const text = JSON.stringify(figure);
    if (text === this.drawn) return;
    const isFirst = !this.drawn;
    [this.drawn, this.step] = [text, null];
    this.graph.style.height = `${figure.layout.height}px`;
    this.plotly.react(this.graph, { ...JSON.parse(text), config }); // Plotly writes on its copy.
    if (!isFirst) return;
    this.resizing.observe(this.graph);
    this.graph.on("plotly_click", ({ points }) => {
      const point = points.find((each) => this.animation?.moves[each.curveNumber].picks_step);
      if (point) this.player.settle(point.pointIndex);
    });
  }

  fit() {
    this.plotly.relayout(this.graph, { width: this.graph.offsetWidth });
  }

  show(step) {
    this.onShow(step);
    if (step === this.step) return;
    this.step = step;
    const update = {};
    this.animation.moves.forEach(({ steps, grows }, at) => {
      for (const name of [...Object.keys(steps), ...(grows ? ["x"] : [])]) {
        const last = this.figure.data[at][name];
        update[name] ??= this.figure.data.map(() => undefined);
        update[name][at] = step === null ? last : steps[name]?.[step] ?? last.slice(0, step + 1);
      }
    });
    this.plotly.restyle(this.graph, update);
  }

  destroy() {
    this.player.stop();
    this.resizing.disconnect();
    this.graph.remove();
    setTimeout(() => this.plotly.purge(this.graph)); // A drawing under way would stumble on it.
    this.player.bar.remove();
  }
}

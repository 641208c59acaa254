// A page's figure: a chart that Plotly draws, or an explorer.
import { GraphPlayer } from "../../charts/browser/graph_player.js";
import playerStyle from "../../charts/browser/player.css" with { type: "text" };
import { html } from "../../explorer/script/dom.js";
import { Explorer } from "../../explorer/script/explorer.js";

const PHONE_WIDTH = 560;

export class Figure {
  // `onChange` hears of the figure's part of the view, and `onShow` of each step, from 1.
  constructor(plotly, { onChange, onShow }) {
    Object.assign(this, { plotly, onChange, onShow });
    this.element = html("div", {}, html("style", {}, playerStyle));
  }

  get player() {
    return (this.explorer ?? this.graph)?.player;
  }

  async show(figure, view) {
    this.figure = figure;
    if (figure.explorer) return this.showExplorer(figure, view);
    if (this.explorer) this.clear();
    const library = await this.plotly();
    if (figure !== this.figure) return;
    if (!this.graph) this.makeGraph(library);
    const playback = JSON.parse(
      this.element.offsetWidth < PHONE_WIDTH ? figure.narrow : figure.wide,
    );
    const step = view.step - 1 in (playback.animation?.labels ?? []) ? view.step - 1 : null;
    // In a frame on a slide, the words and the controls need room too.
    const { layout } = playback.figure;
    if (innerWidth > innerHeight) {
      layout.height = Math.max(260, Math.min(layout.height, innerHeight - 190));
    }
    Object.assign(this.graph.graph, { role: "img", ariaLabel: figure.title });
    this.graph.load({ ...playback, step });
  }

  makeGraph(library) {
    this.graph = new GraphPlayer(this.element, library);
    this.graph.onShow = (step) => this.onShow(step === null ? "" : step + 1);
    this.graph.onSettle = (step) => this.onChange(step === null ? {} : { step: String(step + 1) });
  }

  showExplorer({ explorer: message }, view) {
    if (!this.explorer) this.makeExplorer();
    const { usual } = message;
    // On a stage the view of models is the only one.
    const fixed = message.layout === "stage" && { view: usual.view };
    const wanted = { ...(view.method && view.method !== "HAND" ? {} : usual), ...view, ...fixed };
    return this.explorer.update({ ...message, heard: this.heard, view: wanted });
  }

  makeExplorer() {
    this.clear();
    const explorer = this.explorer = new Explorer(this.element, (view, ticket) => {
      this.heard = ticket;
      this.onChange(view);
    });
    explorer.onDraw = (scene) => this.onShow(scene.step === null ? "" : scene.step + 1, scene);
    // In the playground, Play shows the search and not the student's own picks.
    explorer.player.toggle.addEventListener("click", () => {
      const [{ plays }, { method, then }] = [this.figure, explorer.shown.query];
      if (plays && method === "HAND" && then === "stop") explorer.edit({ method: plays });
    }, { capture: true });
  }

  clear() {
    (this.explorer ?? this.graph)?.destroy();
    this.explorer = this.graph = null;
  }
}

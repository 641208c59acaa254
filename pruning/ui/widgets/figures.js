// A chart of a page, with its player if it moves.
import { GraphPlayer } from "../../charts/browser/graph_player.js";
import { loadPlotly } from "../../charts/browser/script_loading.js";
import { component } from "./component.js";

export default component((host) => {
  const made = loadPlotly(host.data.script).then((it) => new GraphPlayer(host.parentElement, it));
  const narrow = matchMedia("(max-width: 767px)");
  narrow.onchange = () => {
    if (narrow.matches !== host.data.is_narrow) host.trigger("narrowed", narrow.matches);
  };
  return {
    async update(data) {
      const playback = JSON.parse(data.playback);
      // The page does not jump when Plotly arrives.
      host.parentElement.style.minHeight = `${playback.figure.layout.height}px`;
      narrow.onchange();
      const graph = await made;
      graph.onSettle = (step) => host.trigger("settled", { id: playback.id, step });
      Object.assign(graph.graph, { role: "img", ariaLabel: data.title });
      graph.load(playback);
    },
    rest: async () => (await made).player.rest(),
    async destroy() {
      narrow.onchange = null;
      (await made).destroy();
    },
  };
});

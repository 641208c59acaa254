// An animated chart of a page, with its player.
import { GraphPlayer } from "../../charts/browser/graph_player.js";
import { loadPlotly } from "../../charts/browser/scripts.js";
import { component } from "./component.js";

export default component((host) => {
  const made = loadPlotly(host.data.script).then((it) => new GraphPlayer(host.parentElement, it));
  return {
    async update(data) {
      const [graph, playback] = [await made, JSON.parse(data.playback)];
      graph.onSettle = (step) => host.setTriggerValue("settled", { id: playback.id, step });
      Object.assign(graph.graph, { role: "img", ariaLabel: data.title });
      graph.load(playback);
    },
    rest: async () => (await made).player.rest(),
    destroy: async () => (await made).destroy(),
  };
});

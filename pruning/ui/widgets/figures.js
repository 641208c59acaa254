// An animated chart of a page, with its player.
import { GraphPlayer } from "../../charts/browser/graph_player.js";
import { loadPlotly } from "../../charts/browser/scripts.js";
import { restOnExport } from "./exporting.js";

const mounted = new WeakMap();

async function mount(parent, script) {
  const graph = new GraphPlayer(parent, await loadPlotly(script));
  return { graph, stopListening: restOnExport(graph.player) };
}

export default function ({ data, parentElement, setTriggerValue }) {
  if (!mounted.has(parentElement)) mounted.set(parentElement, mount(parentElement, data.script));
  const mounting = mounted.get(parentElement);
  const playback = JSON.parse(data.playback);
  mounting.then(({ graph }) => {
    graph.onSettle = (step) => setTriggerValue("settled", { id: playback.id, step });
    Object.assign(graph.graph, { role: "img", ariaLabel: data.title });
    graph.load(playback);
  });
  return () => {
    mounted.delete(parentElement);
    mounting.then(({ graph, stopListening }) => {
      graph.destroy();
      stopListening();
    });
  };
}

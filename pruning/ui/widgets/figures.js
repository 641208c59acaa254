// An animated chart of a page, with its player and the words that follow it.
import { GraphPlayer } from "../../charts/browser/graph_player.js";
import { restOnExport } from "./exporting.js";

const mounted = new WeakMap();
let library;

function loadPlotly(src) {
  return library ??= new Promise((resolve, onerror) => {
    const onload = () => resolve(globalThis.Plotly); // This script has just set it.
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
}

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
    graph.onShow = (step) => {
      const [, ...words] = document.querySelector(`.st-key-${data.words}`)?.children ?? [];
      const position = step ?? graph.player.end;
      words.forEach((each, index) => each.toggleAttribute("data-playing", index === position));
    };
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

// A lesson on the Learn page.
import { Page } from "../../lessons/script/page.js";
import { loadPlotly } from "../../charts/browser/scripts.js";
import { restOnExport } from "../widgets/exporting.js";

// A run of changes makes one rerun.
const CALM_MILLISECONDS = 120;
const mounted = new WeakMap();

function mount(parent, script) {
  const host = {};
  // A plain click stays in this visit, which may hold an upload. Any other opens the address.
  const link = (path, query, name) => ({
    href: `${path}?${new URLSearchParams(query)}`,
    onclick: (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      host.trigger(name, query);
    },
  });
  host.page = new Page(parent, {
    plotly: () => loadPlotly(script),
    link: (query) => link("./", query, "explore"),
    next: (lesson) => link("", { lesson }, "next"),
    tell: (view, ticket) => {
      const request = { name: host.page.page.name, view, ticket };
      clearTimeout(host.timer);
      host.timer = setTimeout(() => host.send("request", request), CALM_MILLISECONDS);
    },
  });
  host.stopListening = restOnExport({ rest: () => host.page.figure.player?.rest() });
  return host;
}

export default function ({ data, parentElement, setStateValue, setTriggerValue }) {
  if (!mounted.has(parentElement)) mounted.set(parentElement, mount(parentElement, data.script));
  const host = mounted.get(parentElement);
  Object.assign(host, { send: setStateValue, trigger: setTriggerValue });
  // While the next page is being prepared, the last one stays.
  if (data.page) host.page.update(data);
  return () => {
    clearTimeout(host.timer);
    host.stopListening();
    host.page.destroy();
    mounted.delete(parentElement);
  };
}

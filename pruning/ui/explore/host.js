// The explorer on the Explore page.
import { Explorer } from "../../explorer/script/explorer.js";
import { restOnExport } from "../widgets/exporting.js";

// A run of changes makes one rerun, and the new picture is painted before that starts.
const CALM_MILLISECONDS = 120;
const mounted = new WeakMap();

function mount(parent) {
  const page = {};
  page.explorer = new Explorer(parent, (view, ticket) => {
    clearTimeout(page.timer);
    const send = () => page.send("request", { view, ticket, holds: page.holds });
    page.timer = setTimeout(send, CALM_MILLISECONDS);
  });
  page.stopListening = restOnExport(page.explorer.player);
  // The page lays its export menu and its progress bar over the figure, so it must know where.
  const { element, tools: { element: tools } } = page.explorer;
  page.resizing = new ResizeObserver(() => {
    const top = tools.getBoundingClientRect().top - element.getBoundingClientRect().top;
    document.querySelector(".st-key-explorer")?.style.setProperty("--tools-top", `${top}px`);
  });
  for (const part of [element, tools]) page.resizing.observe(part);
  return page;
}

export default function ({ data, parentElement, setStateValue }) {
  const isFirst = !mounted.has(parentElement);
  if (isFirst) mounted.set(parentElement, mount(parentElement));
  const page = mounted.get(parentElement);
  page.send = setStateValue;
  // The page leaves out the ready searches if it hears that they are here already.
  if (data.ready || data.setup !== page.setup) page.holds = data.ready && data.ready_id;
  page.setup = data.setup;
  page.explorer.update(data).then(() => isFirst && page.send("drawn", true));
  return () => {
    clearTimeout(page.timer);
    page.stopListening();
    page.resizing.disconnect();
    page.explorer.destroy();
    mounted.delete(parentElement);
  };
}

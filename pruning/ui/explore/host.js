// The explorer on the Explore page.
import { Explorer } from "../../explorer/script/explorer.js";
import { component } from "../widgets/component.js";

export default component((host) => {
  let holds, setup;
  const tell = (view, ticket) => host.request({ view, ticket, holds });
  const explorer = new Explorer(host.parentElement, tell);
  // The page lays its export menu and its progress bar over the figure, so it must know where.
  const { element, tools: { element: tools } } = explorer;
  const resizing = new ResizeObserver(() => {
    const top = tools.getBoundingClientRect().top - element.getBoundingClientRect().top;
    document.querySelector(".st-key-explorer")?.style.setProperty("--tools-top", `${top}px`);
  });
  for (const part of [element, tools]) resizing.observe(part);
  return {
    update(data) {
      const isFirst = setup === undefined;
      // The page leaves out the ready searches if it hears that they are here already.
      if (data.ready || data.setup !== setup) holds = data.ready && data.ready_id;
      setup = data.setup;
      explorer.update(data).then(() => isFirst && host.setStateValue("drawn", true));
    },
    rest: () => explorer.player.rest(),
    destroy() {
      resizing.disconnect();
      explorer.destroy();
    },
  };
});

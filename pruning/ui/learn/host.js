// A lesson on the Learn page.
import { linkTo, Page } from "../../lessons/script/page.js";
import { loadPlotly } from "../../charts/browser/script_loading.js";
import { component } from "../widgets/component.js";

export default component((host) => {
  const page = new Page(host.parentElement, {
    plotly: () => loadPlotly(host.data.script),
    // Following a link stays in this visit, which may hold an upload.
    link: (query) => linkTo("./?", query, () => host.trigger("explore", query)),
    next: (lesson) => linkTo("?", { lesson }, () => host.trigger("next", { lesson })),
    tell: (view, ticket) => host.request({ name: page.page.name, view, ticket }),
  });
  return {
    // While the next page is being prepared, the last one stays.
    update: (data) => data.page && page.update(data),
    rest: () => page.figure.player?.rest(),
    destroy: () => page.destroy(),
  };
});

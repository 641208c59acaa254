// The explorer as an anywidget.
import { Explorer } from "./explorer.js";

export default {
  render({ model, el }) {
    const explorer = new Explorer(el, (view, ticket) => {
      model.set("request", { view, ticket });
      model.save_changes();
    });
    const style = document.createElement("style");
    style.textContent = `[data-pruning-still="${model.get("still")}"] { display: none; }`;
    el.append(style);
    const parts = ["records", "state"];
    const update = () =>
      explorer.update(Object.assign({}, ...parts.map((name) => model.get(name))));
    for (const name of parts) model.on(`change:${name}`, update);
    update();
    return () => {
      for (const name of parts) model.off(`change:${name}`, update);
      explorer.destroy();
    };
  },
};

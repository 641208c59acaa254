// The buttons around the figure: its two views, Pin, Hide, downloads, and those for picking.
import { html, icon, refill } from "./dom.js";
import { download } from "./download.js";
import { buttons } from "./fields.js";

const TOOL_ICONS = {
  pin: "M9 4h6l-1 6 3.5 4h-11L10 10zM12 14v6",
  hide: "M3 12c4-8 14-8 18 0-4 8-14 8-18 0zM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5",
  download: "M12 4v11m-4-4 4 4 4-4M5 19h14",
  clear: "M6 6l12 12M18 6 6 18",
  everyone: "M5 5h5v5H5zm9 0h5v5h-5zM5 14h5v5H5zm9 0h5v5h-5z",
  continue: "M5 12h14m-5-5 5 5-5 5",
};

function tool(name, text, help, onclick) {
  const parts = [icon(TOOL_ICONS[name]), html("span", {}, text)];
  return html("button", { class: name, title: help, onclick }, parts);
}

export class Tools {
  constructor(explorer) {
    this.explorer = explorer;
    const parts = ["tools", "views", "by-hand"].map((name) => html("div", { class: name }));
    [this.element, this.views, this.byHand] = parts;
  }

  build({ words, downloads, methods, can_ask: canAsk, layout }) {
    const { explorer } = this;
    const named = (name, onclick) => tool(name, words[name], words[`${name}_help`], onclick);
    const showView = (view) => explorer.change({ view: view === "curves" ? undefined : view });
    this.switch = buttons({ choices: Object.entries(words.views) }, "view", showView);
    refill(this.views, this.switch.element);

    this.pin = named("pin", () => explorer.pin());
    this.hide = named("hide", () => explorer.hide());
    const files = downloads.map(({ ending, label, help }) =>
      tool(
        "download",
        label,
        help,
        () => download(explorer.scene(), ending, explorer.panels.element),
      )
    );
    refill(this.element, Object.keys(methods).length > 1 && this.pin, this.hide, files);

    const everyone = () => new Set([...explorer.members, ...explorer.scene().wall.names.keys()]);
    this.clear = named("clear", () => explorer.pick([]));
    this.continue = named("continue", () => explorer.pick(explorer.members, this.measure ?? "fsd"));
    this.reveal = tool(
      "hide",
      words.reveal_test,
      "",
      () => explorer.change({ test_set: "revealed" }),
    );
    const all = layout === "stage" && named("everyone", () => explorer.pick([...everyone()]));
    refill(this.byHand, !canAsk && this.clear, all, this.continue, this.reveal);
  }

  show({ search, query, words, isModels, isByHand, isHidden, isWithheld, canPick }, isPinned) {
    const { controls, view } = this.explorer;
    this.switch.show(isModels ? "models" : "curves");
    this.pin.ariaPressed = isPinned;
    this.pin.disabled = this.clear.disabled = Boolean(search.isEmpty);
    this.hide.lastChild.textContent = isWithheld ? words.reveal : words.hide;
    this.hide.classList.toggle("urgent", isWithheld);
    // A search goes on by the measure that was last on screen, if that is a price list.
    this.measure = controls.presetOf(view) ?? this.measure;
    this.byHand.hidden = !canPick || !(isModels || isByHand);
    this.continue.hidden = !isByHand || search.isEmpty || query.then !== "stop";
    this.reveal.hidden = !isHidden || isWithheld || Boolean(search.isEmpty);
  }
}

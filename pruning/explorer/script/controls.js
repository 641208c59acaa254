// The rows of controls. They edit a view, which holds only the values that are not the default.
import { html, isSame, refill } from "./dom.js";
import { field } from "./fields.js";

export class Controls {
  constructor(onEdit) {
    this.onEdit = onEdit;
    this.element = html("div", { class: "controls" });
  }

  // A new form may arrive while the user is at one of its controls, who should stay there.
  build(form) {
    const focused = this.element.querySelector(".field:focus-within")?.dataset.name;
    this.form = form;
    this.fields = form.controls.map((control) => ({
      control,
      ...field(control, (value) => this.edit(control, value)),
    }));
    const at = (place) =>
      this.fields.filter(({ control }) => control.place === place).map((each) => each.element);
    const [setup, front, more, prices] = ["setup", "front", "more", "prices"].map(at);
    this.presets = this.presetField(form);
    this.prices = html("div", { class: "row prices" }, this.presets.element, prices);
    const menu = html("details", { class: "more" }, [
      html("summary", { title: form.words.more_help }, form.words.more),
      html("div", { tabindex: -1 }, more),
    ]);
    menu.addEventListener("keydown", ({ key }) => {
      if (key === "Escape") menu.open = false;
    });
    menu.addEventListener("focusout", ({ relatedTarget }) => {
      if (!menu.contains(relatedTarget)) menu.open = false;
    });
    refill(
      this.element,
      setup.length && html("div", { class: "row setup" }, setup),
      front.length && html("div", { class: "row" }, front, menu),
      prices.length && this.prices,
    );
    const again = this.fields.find(({ control }) => control.name === focused);
    again?.element.querySelector("input, select").focus();
  }

  presetField({ prices: { names, presets }, words }) {
    const choices = Object.entries(presets).map(([name, { label }]) => [name, label]);
    const control = { name: "preset", kind: "list", label: words.preset, help: words.preset_help };
    return field({ ...control, choices: [...choices, ["", words.own_prices]] }, (name) => {
      if (!name) return;
      const amounts = names.map((price, index) => [price, String(presets[name].amounts[index])]);
      this.onEdit({
        ...Object.fromEntries(amounts),
        focus: presets[name].focus ? "True" : "False",
      });
    });
  }

  // The built-in measure that a view's measure or prices come to, if any.
  presetOf(view) {
    const [query, { names, presets }] = [this.query(view), this.form.prices];
    return Object.keys(presets).find((name) =>
      name === this.form.methods[view.method].parts.measure ||
      (presets[name].focus === (query.focus === "True") &&
        names.every((price, index) => isSame(query[price], presets[name].amounts[index])))
    );
  }

  // The values of the controls that say which search is meant.
  query(view) {
    const { controls, methods, setup } = this.form;
    const asked = [...setup, ...methods[view.method].controls].map((index) => controls[index]);
    const values = asked.map(({ name, default: usual }) => [name, view[name] ?? usual]);
    return { method: view.method, ...Object.fromEntries(values) };
  }

  show(view) {
    const { parts, controls } = this.form.methods[view.method];
    this.parts = parts;
    this.prices.hidden = parts.measure !== "pri";
    this.presets.show(this.presetOf(view) ?? "");
    this.fields.forEach(({ control, element, show }, index) => {
      const { name, role } = control;
      const applies = { part: name in parts, option: controls.includes(index) }[role] ?? true;
      element.hidden = !applies;
      if (applies) show(role === "part" ? parts[name] : view[name] ?? control.default);
    });
  }

  edit({ name, role, kind, default: usual }, value) {
    if (role === "part") return this.onEdit({ method: this.methodWith(name, value) });
    const isUsual = kind === "size" ? value === usual : isSame(value, usual);
    this.onEdit({ [name]: isUsual && role !== "setup" ? undefined : value });
  }

  // Of the methods with this part, the one that shares most with the parts last chosen.
  methodWith(name, value) {
    this.lastParts = { ...this.form.usual_parts, ...this.lastParts, ...this.parts, [name]: value };
    const shared = ([, { parts }]) =>
      Object.keys(parts).filter((part) => parts[part] === this.lastParts[part]).length;
    const fitting = Object.entries(this.form.methods).filter(([, it]) => it.parts[name] === value);
    return fitting.reduce((best, next) => (shared(next) > shared(best) ? next : best))[0];
  }
}

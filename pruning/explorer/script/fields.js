// A labelled form control for each kind of parameter. Values are text, as they are in a link.
import { html, isSame } from "./dom.js";

let fieldCount = 0;

function list({ choices }, id, edit) {
  const options = choices.map(([value, words]) => html("option", { value }, words));
  const element = html("select", { id, onchange: () => edit(element.value) }, options);
  return { element, show: (value) => (element.value = value) };
}

export function buttons({ choices }, id, edit) {
  const radios = choices.map(([value]) =>
    html("input", { type: "radio", name: id, value, onchange: () => edit(value) })
  );
  const labels = radios.map((radio, index) => html("label", {}, radio, choices[index][1]));
  return {
    element: html("div", { id, class: "buttons", role: "radiogroup" }, labels),
    show: (value) => radios.forEach((radio) => (radio.checked = radio.value === value)),
  };
}

function number({ low, high, step, is_whole: isWhole, automatic, invalid }, id, edit) {
  // The arrows count from `min`, so it has to be a round number.
  const limits = { min: low > -1e9 && Math.floor(low / step + 1e-9) * step, max: high, step };
  const element = html("input", { id, type: "number", placeholder: automatic?.label, ...limits });
  let shown;
  element.onchange = () => {
    const value = element.valueAsNumber;
    const isAutomatic = automatic && !element.value && !element.validity.badInput;
    const isValid = value >= low && value <= high && (!isWhole || Number.isInteger(value));
    element.setCustomValidity(isAutomatic || isValid ? "" : invalid);
    if (!isAutomatic && !isValid) return void element.reportValidity();
    const text = isAutomatic ? automatic.value : String(value);
    if (!isSame(shown, text)) edit(text);
  };
  // JupyterLab keeps Enter from committing a value.
  element.onkeydown = ({ key }) => key !== "Enter" || element.onchange();
  // Setting it afresh would wipe what the user is halfway through typing.
  const show = (value) => {
    if (!isSame(shown, value)) element.value = value === automatic?.value ? "" : value;
    shown = value;
  };
  return { element, show };
}

function slider({ low, high, step }, id, edit) {
  const input = html("input", { id, type: "range", min: low, max: high, step });
  const output = html("b");
  input.oninput = () => edit(input.value);
  const show = (value) => {
    input.value = value;
    output.textContent = `${value > 0 && low < 0 ? "+" : ""}${Number(value)}`.replace("-", "−");
  };
  return { element: html("div", { class: "pair" }, input, output), show };
}

// A button that goes on to the next number, and from the last to the first.
function another({ label, high }, id, edit) {
  let shown;
  const onclick = () => edit(String(shown < high ? shown + 1 : 0));
  const element = html("button", { id, class: "another", onclick }, label);
  return { element, show: (value) => (shown = Number(value)) };
}

// A list of rules, with a number beside it for a count or a share. Size 1 is one model; 1.0 is all.
function size(control, id, edit) {
  const rule = list(control, id, (kind) => edit(control.amounts[kind]?.default ?? kind));
  const amounts = Object.entries(control.amounts).map(([kind, amount]) => {
    const written = (value) => (kind === "share" && value === "1" ? "1.0" : value);
    const input = number(amount, null, (value) => edit(written(value)));
    input.element.ariaLabel = input.element.title = amount.label;
    return { kind, ...input };
  });
  const show = (value) => {
    const kind = Number.isNaN(Number(value)) ? value : /^\d+$/.test(value) ? "count" : "share";
    rule.show(kind);
    for (const amount of amounts) {
      amount.element.hidden = amount.kind !== kind;
      if (amount.kind === kind) amount.show(value);
    }
  };
  const inputs = amounts.map((amount) => amount.element);
  return { element: html("div", { class: "pair" }, rule.element, inputs), show };
}

function matrix({ rows, columns, unset, default: automatic }, id, edit) {
  const element = html("table", { id });
  let cells;
  const read = () => cells.map((row) => row.map((cell) => cell.valueAsNumber || 0)).join(";");
  const cellFor = (name) =>
    html("input", {
      type: "number",
      step: "any",
      "aria-label": name,
      onchange: () => edit(read()),
    });
  // Built when first shown, as a hundred classes make ten thousand cells.
  const build = () => {
    cells = rows.map((row) => columns.map((column) => cellFor(`${row}, ${column}`)));
    element.append(
      html("tr", {}, html("td"), columns.map((name) => html("th", { scope: "col" }, name))),
      ...cells.map((row, index) =>
        html("tr", {}, html("th", { scope: "row" }, rows[index]), [
          row.map((cell) => html("td", {}, cell)),
        ])
      ),
    );
  };
  const show = (value) => {
    if (!cells) build();
    const values = (value === automatic ? unset : value).split(";").map((row) => row.split(","));
    cells.forEach((row, r) =>
      row.forEach((cell, c) => cell.matches(":focus") || (cell.value = values[r]?.[c] ?? ""))
    );
  };
  return { element, show };
}

const INPUTS = { list, buttons, number, slider, another, size, matrix };

export function helpMark(words, id) {
  const tip = html("span", { id, role: "tooltip" }, words);
  return html("span", { class: "help", tabindex: -1 }, tip);
}

export function field(control, edit) {
  const id = `field-${fieldCount++}`;
  const { element: input, show } = INPUTS[control.kind](control, id, edit);
  const named = input.className === "pair" ? input.firstChild : input;
  named.setAttribute("aria-labelledby", `${id}-label`);
  named.setAttribute("aria-describedby", `${id}-help`);
  const heading = html("div", { class: "heading" }, [
    html("label", { id: `${id}-label`, for: id }, control.label),
    helpMark(control.help, `${id}-help`),
  ]);
  const element = html("div", { class: "field", "data-name": control.name }, heading, input);
  return { element, show };
}

// The runs that a view pins. Each is named by its whole settings, as pins.py writes them.

export function pinText({ search, query }) {
  return query.size ? `${search.pin}~size.${query.size}` : search.pin;
}

export function listed(text) {
  return text?.split(",").filter(Boolean) ?? [];
}

export class Pins {
  // A pin outlasts the searches of its data.
  known = new Map();

  remember(found) {
    this.known.set(pinText(found), found);
    return pinText(found);
  }

  // Those that are here so far. `find` looks one up among the searches at hand.
  of(view, colours, find) {
    return listed(view.pins).slice(-colours.length).flatMap((text, index) => {
      const found = this.known.get(text) ?? find(text);
      return found ? [{ ...found, text, colour: colours[index] }] : [];
    });
  }
}

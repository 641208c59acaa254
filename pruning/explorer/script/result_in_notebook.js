// One result in a notebook's output. Where scripts run, it takes the place of its still picture.
import { Explorer } from "./explorer.js";

export function bringToLife(name, message) {
  for (const still of document.querySelectorAll(`[data-pruning-still="${name}"]`)) {
    new Explorer(still.parentElement).update(message);
    still.remove();
  }
}

// The explorer in a file of its own, whose address keeps its view.
import { Explorer } from "./explorer.js";
import { unpack } from "./searches.js";

const CALM_MILLISECONDS = 120;

export async function openHandout(parent, message) {
  const { methods } = await unpack(message.form);
  let [heard, written, changed] = [];
  const explorer = new Explorer(parent, (view, ticket) => {
    [heard, written] = [ticket, `#${new URLSearchParams(view)}`];
    // A drag of a slider is one step of history.
    location[performance.now() - changed < CALM_MILLISECONDS ? "replace" : "assign"](written);
    changed = performance.now();
  });
  const follow = async () => {
    const view = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
    const isKnown = Object.hasOwn(methods, view.method);
    await explorer.update({ ...message, heard, view: isKnown ? view : message.view });
    // There is no host to ask for what a mistyped address names.
    if (explorer.isWaiting) await explorer.update({ ...message, heard });
  };
  addEventListener("hashchange", () => {
    if (location.hash !== written) follow();
    written = null;
  });
  await follow();
}

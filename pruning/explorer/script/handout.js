// The explorer in a file of its own, whose address keeps its view.
import { followAddress } from "./address.js";
import { Explorer } from "./explorer.js";

export function openHandout(parent, message) {
  let heard;
  const explorer = new Explorer(parent, (view, ticket) => {
    heard = ticket;
    write(view);
  });
  const write = followAddress((view) => explorer.update({ ...message, heard, view }));
}

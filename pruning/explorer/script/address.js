// A view that is kept after the # of a page's address, where there is no server to keep it.

const DRAG_MILLISECONDS = 120;

// Calls `onView` now and whenever the address changes. Returns a function that writes a view.
export function followAddress(onView) {
  let changed, slid;
  addEventListener("input", (event) => {
    if (event.composedPath()[0].type === "range") slid = performance.now();
  }, { capture: true });
  const follow = () => onView(Object.fromEntries(new URLSearchParams(location.hash.slice(1))));
  addEventListener("hashchange", follow);
  queueMicrotask(follow);
  return (view) => {
    // A drag of a slider is one step of history.
    const isDrag = performance.now() - Math.min(changed, slid) < DRAG_MILLISECONDS;
    location[isDrag ? "replace" : "assign"](`#${new URLSearchParams(view)}`);
    changed = performance.now();
  };
}

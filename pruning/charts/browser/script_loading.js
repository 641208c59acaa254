// Scripts that are loaded only when they are needed. Unlike `fetch`, this also works from disk.

const requested = new Map();

export function loadScript(src) {
  const load = (resolve, onerror) => {
    const script = Object.assign(document.createElement("script"), { src, onerror });
    script.onload = () => resolve(script);
    document.head.append(script);
  };
  if (!requested.has(src)) requested.set(src, new Promise(load));
  return requested.get(src).catch((error) => {
    requested.delete(src);
    throw error;
  });
}

export async function loadPlotly(src) {
  await loadScript(src);
  return globalThis.Plotly; // That script has just set it.
}

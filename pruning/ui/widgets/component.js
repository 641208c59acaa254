// A Streamlit component that is mounted once, however often its page runs.

// A run of changes makes one rerun, and the new picture is painted before that starts.
const CALM_MILLISECONDS = 120;

// `mount` gets a host, which always has Streamlit's latest arguments, `request` and `trigger`.
// It returns the functions `update(data)`, `rest` and `destroy`.
export function component(mount) {
  const hosts = new WeakMap();
  return (latest) => {
    const host = Object.assign(hosts.get(latest.parentElement) ?? {}, latest);
    hosts.set(latest.parentElement, host);
    const send = () => {
      if (host.unsent) host.setStateValue("request", host.unsent);
      host.unsent = null;
    };
    host.request = (request) => {
      clearTimeout(host.timer);
      [host.unsent, host.timer] = [request, setTimeout(send, CALM_MILLISECONDS)];
    };
    // A request that came after it would cut short the rerun that answers it.
    host.trigger = (name, value) => {
      send();
      host.setTriggerValue(name, value);
    };
    host.mounted ??= mount(host);
    host.listening ??= restOnExport(host.mounted);
    host.mounted.update(latest.data);
    return () => {
      clearTimeout(host.timer);
      host.listening.abort();
      host.mounted.destroy();
      hosts.delete(latest.parentElement);
    };
  };
}

// Reaching for an export menu pauses a player, so that the file shows the step that is on screen.
function restOnExport({ rest }) {
  const listening = new AbortController();
  const hear = ({ target }) => target.closest?.('[class*="st-key-export-"]') && rest();
  for (const type of ["pointerdown", "focusin"]) {
    document.addEventListener(type, hear, { capture: true, signal: listening.signal });
  }
  return listening;
}

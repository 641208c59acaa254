// The static site: its address says which page is shown, and in which state.
import { loadPlotly, loadScript } from "../charts/browser/script_loading.js";
import { followAddress } from "../explorer/script/address.js";
import { linkTo, Page, valueOf } from "../lessons/script/page.js";

export function openSite({ routes, plotly }) {
  const [main, front, slide, failure] = ["main", "#front", "#slide", "#failure"].map((selector) =>
    document.querySelector(selector)
  );
  let [address, heard] = [{}];
  // Answers stay in the address from page to page, each under its lesson's name.
  const lasting = () =>
    Object.fromEntries(Object.entries(address).filter(([name]) => /_guess$|^embed$/.test(name)));
  const link = (query) =>
    linkTo("#", query, () => {
      write({ ...query, ...lasting() });
      scrollTo(0, 0);
    });
  for (const anchor of document.querySelectorAll("a[href^='#']")) {
    Object.assign(anchor, link(Object.fromEntries(new URLSearchParams(anchor.hash.slice(1)))));
  }

  const page = new Page(main, {
    plotly: () => loadPlotly(plotly),
    link,
    next: (name) => link({ page: name }),
    tell: ({ guess, ...view }, ticket) => {
      heard = ticket;
      const answer = guess && { [`${address.page}_guess`]: guess };
      write({ page: address.page, ...view, ...lasting(), ...answer });
    },
  });

  const write = followAddress(async (view) => {
    const { page: name, embed, ...others } = address = view;
    const route = Object.hasOwn(routes, name) && routes[name];
    [front.hidden, main.hidden, slide.hidden, failure.hidden] = [route, !route, !route, true];
    for (const anchor of document.querySelectorAll("nav a")) {
      anchor.ariaCurrent = anchor.hash === `#page=${name}` ? "page" : null;
      if (anchor.ariaCurrent) anchor.parentElement.scrollLeft = anchor.offsetLeft - innerWidth / 2;
    }
    if (!route) return page.figure.player?.stop();
    const framed = `${location.href}${embed ? "" : "&embed=1"}`;
    slide.lastElementChild.textContent =
      `<iframe src="${framed}" width="960" height="540"></iframe>`;
    const key = route.controls.map((control) => valueOf(control, view)).join("_");
    const loaded = await loadScript(route.files[key] ?? route.files[""]).catch(() => null);
    if (address !== view) return;
    if (!loaded) return failure.hidden = false;
    main.dataset.page = name;
    page.element.classList.toggle("embedded", Boolean(embed));
    const own = Object.entries(others).filter(([each]) => !each.endsWith("_guess"));
    const guess = others[`${name}_guess`];
    const state = { ...Object.fromEntries(own), ...(guess && { guess }) };
    page.update({ page: loaded.dataset.page, view: state, heard });
  });
}

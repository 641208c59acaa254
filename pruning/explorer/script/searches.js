// The searches that the host has sent, and which of them a choice of the controls means.
import { countedSearch, openWall } from "./browser_searches.js";
import { isSame } from "./dom.js";

const MOST_ANSWERS = 40;

export async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return await new Response(stream).json();
}

// Several packs may come together, with spaces between them.
export async function unpackSearches(text) {
  const packs = await Promise.all(text.split(" ").map(unpack));
  return packs.flatMap(({ bands, walls, searches }) => {
    for (const search of searches) {
      search.record.chance = bands[search.record.chance];
      search.wall = walls[search.library];
    }
    return searches;
  });
}

// The step that a size keeps, or -1 if only another search can tell.
function stepKept(search, size) {
  if (size === undefined || size === search.query.size) return search.record.chosen;
  const isCount = search.is_nested && /^\d+$/.test(size);
  return search.stops[size] ?? (isCount ? search.record.sizes.indexOf(Number(size)) : -1);
}

export class Searches {
  ready = [];
  answers = [];
  walls = new Map();

  // What a host was asked for is told in full, so it comes before the same search among the ready.
  remember(answers) {
    this.answers = [...answers, ...this.answers].slice(0, MOST_ANSWERS);
  }

  // Some searches come with the models of their library, which serve all the others too.
  wallOf({ library }) {
    const sent = [...this.answers, ...this.ready].find((it) => it.library === library && it.wall);
    if (sent && !this.walls.has(library)) this.walls.set(library, openWall(sent.wall));
    return this.walls.get(library);
  }

  // The script's own search if it can make one. Python's, once it is here, adds its intervals.
  findOrCount(query, form) {
    const [sent, { title, parts }] = [this.find(query), form.methods[query.method]];
    const library = `${query.picked_on ?? parts.evaluation_set} ${query.testing ?? "average"}`;
    const setup = form.setup.map((index) => form.controls[index].name);
    const bases = [...this.ready, ...this.answers].filter((it) =>
      it.library === library && it.is_countable &&
      setup.every((name) => isSame(query[name], it.query[name]))
    );
    const base = bases.find((it) => it.record.chance) ?? bases[0];
    const isPlurality = (query.voting ?? "plurality") === "plurality";
    if (!(title && isPlurality && base && this.wallOf(base)?.testing)) return sent;
    const key = JSON.stringify({ ...query, size: null });
    if (this.counted?.key !== key || this.counted.base !== base) {
      this.counted = { key, base, search: countedSearch(query, form, this.wallOf(base), base) };
    }
    const { search } = this.counted;
    if (!search) return sent;
    const { intervals, sentences, notes } = sent?.search ?? {};
    if (sent) {
      Object.assign(search, { intervals, notes, sentences: { ...search.sentences, ...sentences } });
    }
    return this.find(query, undefined, [search]) ?? sent;
  }

  // A search, and the step at which this query cuts it. With a `pin`, only that one will do.
  find({ size, ...query }, pin, among = [...this.answers, ...this.ready]) {
    for (const search of among) {
      const fits = Object.keys(query).every((name) => isSame(query[name], search.query[name]));
      const chosen = fits && (!pin || pin === search.pin) ? stepKept(search, size) : -1;
      if (chosen >= 0) return { search, chosen, query: { ...search.query, size } };
    }
  }
}

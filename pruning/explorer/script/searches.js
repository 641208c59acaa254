// The searches that the host has sent, and which of them a choice of the controls means.

const MOST_ANSWERS = 40;

export async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return await new Response(stream).json();
}

// Several packs may come together, with spaces between them.
export async function unpackSearches(text) {
  const packs = await Promise.all(text.split(" ").map(unpack));
  return packs.flatMap(({ bands, searches }) => {
    for (const { record } of searches) record.chance = bands[record.chance];
    return searches;
  });
}

export function isSame(text, other) {
  return text === other || Number(text) === Number(other);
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

  // What a host was asked for is told in full, so it comes before the same search among the ready.
  remember(answers) {
    this.answers = [...answers, ...this.answers].slice(0, MOST_ANSWERS);
  }

  // A search, and the step at which this query cuts it. With a `pin`, only that one will do.
  find({ size, ...query }, pin) {
    for (const search of [...this.answers, ...this.ready]) {
      const fits = Object.keys(query).every((name) => isSame(query[name], search.query[name]));
      const chosen = fits && (!pin || pin === search.pin) ? stepKept(search, size) : -1;
      if (chosen >= 0) return { search, chosen, query: { ...search.query, size } };
    }
  }
}

// A plurality vote, and forward selection by a price list. A test holds both equal to Python's.

export function codesOf(text) {
  const codes = new Uint16Array(text.length);
  for (let index = 0; index < text.length; index++) codes[index] = text.charCodeAt(index) - 48;
  return codes;
}

// The running vote on some examples. Columns after the last example are the cells of a map.
export class Tally {
  constructor({ votes, truth }, models, classes) {
    const all = codesOf(votes);
    const columns = all.length / models;
    Object.assign(this, { columns, classes, truth: codesOf(truth) });
    this.votes = Array.from(
      { length: models },
      (_, model) => all.subarray(model * columns, (model + 1) * columns),
    );
    this.weights = new Int32Array(models);
    this.counts = new Int32Array(columns * classes);
  }

  // Only the difference from the last ensemble is counted.
  setTo(weights) {
    this.weights.forEach((old, model) => this.cast(model, (weights[model] ?? 0) - old));
    return this;
  }

  clear() {
    for (const counted of [this.weights, this.counts]) counted.fill(0);
  }

  cast(model, amount) {
    if (!amount) return this;
    const [votes, { counts, classes }] = [this.votes[model], this];
    this.weights[model] += amount;
    for (let column = 0; column < votes.length; column++) {
      counts[column * classes + votes[column]] += amount;
    }
    return this;
  }

  // A tie goes to the first class.
  winner(column) {
    const { counts, classes } = this;
    let best = 0;
    for (let label = 1; label < classes; label++) {
      if (counts[column * classes + label] > counts[column * classes + best]) best = label;
    }
    return best;
  }

  // Each column's winning class, and its lead over the next as a share of the vote.
  verdict() {
    const { counts, classes, columns } = this;
    const size = this.weights.reduce((sum, weight) => sum + weight);
    const [said, lead] = [new Uint16Array(columns), new Float32Array(columns)];
    for (let column = 0; column < columns; column++) {
      const best = said[column] = this.winner(column);
      let second = 0;
      for (let label = 0; label < classes; label++) {
        if (label !== best) second = Math.max(second, counts[column * classes + label]);
      }
      lead[column] = (counts[column * classes + best] - second) / size;
    }
    return { said, lead };
  }

  // 1 for each example that the vote gets right.
  isRight() {
    const { truth } = this;
    const right = new Uint8Array(truth.length);
    for (let example = 0; example < truth.length; example++) {
      right[example] = this.winner(example) === truth[example] ? 1 : 0;
    }
    return right;
  }

  // For each model, 1 for each example that it gets right alone.
  get alone() {
    const { truth } = this;
    return this.rights ??= this.votes.map((votes) =>
      Uint8Array.from(truth).map((_, example) => votes[example] === truth[example])
    );
  }
}

export function dot(values, others) {
  let sum = 0;
  for (let index = 0; index < values.length; index++) sum += values[index] * others[index];
  return sum;
}

export function total(values) {
  let sum = 0;
  for (let index = 0; index < values.length; index++) sum += values[index];
  return sum;
}

// All the models in the order in which they join, after those of `start` or the most accurate.
export function forward(tally, prices, start = []) {
  const { alone, truth, counts, classes } = tally;
  const hits = alone.map(total);
  // In hundredths, scores are whole numbers and ties are exact.
  const [onlyModel, bothRight, onlyEnsemble, bothWrong] = prices.amounts.map((price) =>
    Math.round(100 * price)
  );
  const ranking = start.length ? [...start] : [hits.indexOf(Math.max(...hits))];
  tally.clear();
  for (const model of ranking) tally.cast(model, 1);
  const worth = new Float64Array(truth.length);
  while (ranking.length < alone.length) {
    tally.isRight().forEach((isWon, example) => {
      const right = counts[example * classes + truth[example]];
      const losers = !prices.focus ? 1 : isWon ? ranking.length - right : right;
      worth[example] = losers * (isWon ? bothRight - onlyEnsemble : onlyModel - bothWrong);
    });
    let [best, bestScore] = [-1, -Infinity];
    alone.forEach((isRight, model) => {
      if (tally.weights[model]) return;
      const score = dot(isRight, worth);
      const isBetter = score > bestScore || (score === bestScore && hits[model] > hits[best]);
      if (isBetter) [best, bestScore] = [model, score];
    });
    ranking.push(best);
    tally.cast(best, 1);
  }
  return ranking;
}

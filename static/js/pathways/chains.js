// Chains as lists of sentences' positions. It knows nothing of the page.

const MOST_CHAINS = 9;

/** Each of `units` in a chain, and nothing else. One in none goes with the sentence before it. */
export function chainsOver(chains, units) {
  const given = (chains ?? []).map((chain) => [...chain]);
  const placed = given.flat().sort((a, b) => a - b);
  if (!placed.length) return units.length ? [units] : [];
  for (const unit of units.filter((unit) => !placed.includes(unit))) {
    const neighbour = placed.findLast((at) => at < unit) ?? placed[0];
    given.find((chain) => chain.includes(neighbour)).push(unit);
  }
  return given
    .map((chain) => units.filter((unit) => chain.includes(unit)))
    .filter((chain) => chain.length);
}

export const areSame = (first, second) =>
  first.map(String).sort().join(";") === second.map(String).sort().join(";");

export const numbersOf = (chains, unit) =>
  chains.flatMap((chain, at) => (chain.includes(unit) ? [at] : []));

/** The unit in exactly the chains at `positions`. The position after the last starts a chain. */
export function placed(chains, unit, positions) {
  return [...chains, []]
    .slice(0, MOST_CHAINS)
    .map((chain, at) => [
      ...chain.filter((other) => other !== unit),
      ...(positions.includes(at) ? [unit] : []),
    ])
    .filter((chain) => chain.length);
}

/** To the next chain, then to a new one, then round to the first. */
export function moved(chains, unit) {
  const last = numbersOf(chains, unit).at(-1);
  const isAtEnd =
    last === MOST_CHAINS - 1 || (last === chains.length - 1 && chains[last].length === 1);
  return placed(chains, unit, [isAtEnd ? 0 : last + 1]);
}

/** Into one more chain. Once it is in all of several, it goes back to the first alone. */
export function shared(chains, unit) {
  const own = numbersOf(chains, unit);
  const next = chains.findIndex((chain) => !chain.includes(unit));
  if (next >= 0) return placed(chains, unit, [...own, next]);
  return placed(chains, unit, chains.length > 1 ? [0] : [0, 1]);
}

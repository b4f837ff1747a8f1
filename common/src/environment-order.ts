// Which environment suits someone who has not picked one yet.

/** `default` comes first, and production last, since nobody should find that selected by chance. */
export function inStartingOrder(names: readonly string[]): string[] {
  const rank = (name: string) => (name === 'default' ? 0 : isProduction(name) ? 2 : 1);
  return names.toSorted((a, b) => rank(a) - rank(b));
}

export function isProduction(name: string): boolean {
  return /(^|[^a-z])(prod|production|prd|live)($|[^a-z])/i.test(name);
}

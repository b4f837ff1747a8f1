/**
 * Typed text as the selectors of repeated `-l` flags: a space parts alternatives. Spaces beside a
 * comma or an operator do not, since `a=1, b=2` read as "or" would select more than was meant.
 */
export function splitSelectors(text: string): string[] {
  return text
    .replace(/\s*(,|!=|=)\s*/g, '$1')
    .split(/\s+/)
    .filter((word) => word !== '' && word !== '-l');
}

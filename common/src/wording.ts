/** `a`, `a and b`, `a, b and c`. Past `most`, the rest is counted. */
export function listed(names: string[], most = 8): string {
  const shown =
    names.length > most ? [...names.slice(0, most - 1), `${names.length - most + 1} more`] : names;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}

/** `45s`, `2m 05s`, `5m`, `3h 10m`, `2d 4h`. */
export function duration(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  const rest = (count: number, unit: string) =>
    count % 60 === 0 ? '' : ` ${String(count % 60).padStart(2, '0')}${unit}`;
  if (minutes === 0) return `${seconds}s`;
  if (hours === 0) return `${minutes}m${rest(seconds, 's')}`;
  if (hours < 24) return `${hours}h${rest(minutes, 'm')}`;
  return `${Math.floor(hours / 24)}d${hours % 24 === 0 ? '' : ` ${hours % 24}h`}`;
}

/** Each list of lines is a paragraph. Empty ones are left out. */
export function inParagraphs(paragraphs: string[][]): string {
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

/** `1 release`, `2 releases`. */
export function counted(count: number, singular: string): string {
  return `${count} ${singular}${count === 1 ? '' : 's'}`;
}

export function onOneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

export function shortened(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most)}…` : text;
}

/** Lines that fit an editor which has half of the window. */
export function wrapped(text: string): string[] {
  return onOneLine(text).match(/\S.{0,41}(?= |$)|\S+/g) ?? [];
}

import type { Random } from './random';

const SNIPPETS = [
  ...String.raw`{{ }} {{- -}} {{/* */}} ( ) | $ $x := . .Values .Values. .Release.Name " ' \ : - , [ ] { } # &a *a <<: ! ? > % ~ = != 0 -1 1.5 null true é 😀 __proto__ constructor`.split(
    ' ',
  ),
  ...['`', ' ', '  ', '\t', '\n', '\r\n', '\n  ', '\n---\n', ': ', '- ', ': |\n', '\ufeff', '\0'],
  ...[
    'end',
    'else',
    'if .Values',
    'range .Values',
    'with $x := .',
    'define "a"',
    'include "a" .',
    'toYaml .Values | nindent 4',
    'uuidv4',
    'if now',
    'env "HOME"',
  ].map((action) => `{{ ${action} }}`),
  ...['releases', 'needs', 'bases', 'helmfiles', 'inherit', 'values', 'labels', 'selectors'].map(
    (key) => `${key}: `,
  ),
];

/** The text after a few of the slips that typing, pasting and cutting make. */
export function mutate(random: Random, text: string): string {
  // By code points: an editor never splits a character.
  let characters = [...text];
  for (let count = 1 + random.below(3); count > 0; count--)
    characters = [...slip(random, characters)];
  return characters.join('');
}

function slip(random: Random, characters: string[]): string {
  const at = random.below(characters.length + 1);
  const [before, after] = [characters.slice(0, at).join(''), characters.slice(at).join('')];
  const lines = (before + after).split('\n');
  const line = random.below(lines.length);
  switch (random.below(10)) {
    case 0:
      return before;
    case 1:
      return before + after.replace(/^.*/, '');
    case 2:
    case 3:
      return before + characters.slice(at + 1 + random.below(4)).join('');
    case 4:
      return lines.toSpliced(line, 1).join('\n');
    case 5:
      return lines.toSpliced(line, 0, random.pick(lines)).join('\n');
    case 6:
      return lines
        .with(line, random.chance(50) ? `  ${lines[line]}` : lines[line]!.replace(/^ {1,2}/, ''))
        .join('\n');
    default:
      return before + random.pick(SNIPPETS) + after;
  }
}

export function selector(random: Random): string {
  const term = () =>
    random.pick(['name', 'namespace', 'chart', 'tier', 'k']) +
    random.pick(['=', '!=']) +
    random.pick(['a', 'r1', 'p', 'api', 'c']);
  const text = random.several(1, 3, term).join(',');
  return random.chance(40) ? mutate(random, text).replaceAll('\0', '') : text;
}

// Puts what charts say of a key into Markdown, for a hover or a suggestion.
import { distinctBy, groupBy } from '../../../../common/src/collections';
import { secrecyBelow, type Secrecy } from '../../../../common/src/secrets';
import { listed } from '../../../../common/src/wording';
import type { Chart } from '../../charts';
import { overrideAll } from '../../state';
import type { KeyPath } from '../../state/schema';
import type { Value } from '../../template';
import { code, codeBlock, escape, paragraphs, prose } from '../display/markdown';
import { excerpt } from '../display/values';
import { maskableEntry } from '../documents/secrets';
import { looksLikeYaml } from './comments';
import { defaultsOf, type KnownKey, type Meaning } from './keys';

/** A file that many charts share would otherwise fill the screen. */
const mostMeanings = 5;
const mostCommentLines = 40;

/** Where the charts that share a file differ, each text stands under the names of its charts. */
export function describeChartKey({ meanings }: KnownKey): string {
  const texts = [...groupBy(meanings, describeMeaning)];
  if (texts.length === 1) return texts[0]?.[0] ?? '';
  return paragraphs(
    ...texts.slice(0, mostMeanings).flatMap(([text, alike]) => {
      const names = new Set(alike.map(({ chart }) => titleOf(chart)));
      return [`**In ${escape(listed([...names], 4))}**`, text];
    }),
    texts.length > mostMeanings && 'Further charts know this key too.',
  );
}

function describeMeaning(meaning: Meaning): string {
  const { defaults, schemas, dependencies } = meaning;
  const declarations = [...defaults, ...schemas, ...dependencies];
  if (declarations.length === 0) return "The chart's templates read it. It has no default.";
  const description = declarations.find((one) => one.description)?.description;
  // The title gives the type, so the two values of a switch go without saying.
  const choices = schemas.find(
    (one) => one.choices && one.choices.join() !== 'true,false',
  )?.choices;
  return paragraphs(
    description && commentText(description),
    choices && `One of ${choices.map(code).join(', ')}.`,
    defaultText(meaning),
  );
}

function defaultText(meaning: Meaning): string | undefined {
  const { chart, path } = meaning;
  const [first, ...lower] = defaultsOf(meaning);
  if (!first) return undefined;
  const owner = first.chart === chart ? "The chart's" : `The subchart ${nameOf(first.chart)}'s`;
  if (first.value instanceof Map) {
    const maps = [first, ...lower].map(({ value }) => value).filter((one) => one instanceof Map);
    const merged = maps.length > 1 ? overrideAll(maps.reverse()) : first.value;
    return `${owner} default:${shown(merged, path)}`;
  }
  const own = shown(first.value, path);
  const overridden = distinctBy(lower, (one) => one.chart.metadata.name)
    .map((one) => ({ name: nameOf(one.chart), text: shown(one.value, path) }))
    .filter(({ text }) => text !== own)
    .map(({ name, text }) => `It overrides that of the subchart ${name}:${text}`);
  return paragraphs(`${owner} default:${own}`, ...overridden);
}

/** What follows a colon: a scalar on the same line, and anything longer as a block. */
function shown(value: Value, path: KeyPath): string {
  const above = path.slice(0, -1).reduce<Secrecy>(secrecyBelow, 'ordinary');
  const owner = { sensitive: false, secrecy: above, hasDefaults: true };
  const lines = excerpt(maskableEntry(owner, new Map(), path.at(-1) ?? '', value), 12);
  const isBlock = lines.length > 1 || (value instanceof Map && value.size > 0);
  return isBlock ? `\n\n${codeBlock('yaml', lines)}` : ` ${code(lines.join(''))}`;
}

/** Sentences are joined into paragraphs, and examples keep their lines. */
function commentText(comment: string): string {
  const all = comment.split('\n');
  const lines = all.length > mostCommentLines ? [...all.slice(0, mostCommentLines), '', '…'] : all;
  const runs: { isExample: boolean; lines: string[] }[] = [];
  for (const line of lines) {
    const last = runs.at(-1);
    const isExample = looksLikeYaml(line) || (last?.isExample === true && /^(\s|- )/.test(line));
    if (line && last?.isExample === isExample && !/^(- |\* |ref\b)/i.test(isExample ? '' : line))
      last.lines.push(line);
    else runs.push({ isExample, lines: [line] });
  }
  return paragraphs(
    ...runs.map(({ isExample, lines }) =>
      isExample ? codeBlock('yaml', lines) : prose(lines.join(' ').trim()),
    ),
  );
}

const nameOf = ({ metadata }: Chart) => escape(metadata.name);
const titleOf = ({ metadata }: Chart) => `${metadata.name} ${metadata.version}`.trim();

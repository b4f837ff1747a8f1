// Works out a release's labels from its own, `commonLabels` and the built-in ones.
import { unknownText } from '../../../../common/src/protocol';
import { unknownInText, type Unknown } from '../../template';
import type { Origin } from '../../text/spans';
import type { YamlEntry, YamlNode } from '../../yaml';
import { textOf, WrittenText, type Effective, type Label, type LoadedRelease } from '../model';
import type { LoadNotes } from '../sources/load-notes';

interface LabelSources {
  readonly own: ReadonlyMap<string, YamlEntry>;
  readonly common: ReadonlyMap<string, YamlEntry>;
  /** The values of the own and the common labels, after release templating. */
  readonly rendered: ReadonlyMap<string, string>;
  /** Why there may be more labels than we can see. */
  readonly unknownContent: Unknown | undefined;
  readonly name: Effective;
  readonly namespace: Effective;
  readonly chart: Effective;
}

/** Labels whose keys are unknown share the key `<unknown>`. */
export function labelsOf(
  notes: LoadNotes,
  sources: LabelSources,
): Pick<LoadedRelease, 'labels' | 'ownLabels'> {
  const { own, common, rendered, unknownContent, name, namespace, chart } = sources;
  const labels = new Map<string, Label>();
  let unknown = unknownContent;
  for (const [key, text] of rendered) {
    const shared = common.get(key);
    const mine = own.get(key);
    const entry = shared ?? mine;
    const unknownKey = unknownInText(key);
    unknown ??= unknownKey;
    if (!entry || unknownKey) continue;
    labels.set(key, new WrittenLabel(text, entry.value, shared ? 'common' : 'release'));
    const lost = shared && mine && textOf(mine.value);
    if (
      mine &&
      lost !== undefined &&
      lost !== text &&
      lost !== textOf(entry.value) &&
      !unknownInText(lost + text)
    ) {
      const places = { origin: mine.value.origin, winner: entry.value.origin };
      notes.lostOverrides.push({ kind: 'label', by: 'common', key, ...places });
    }
  }
  if (unknown) labels.set(unknownText, { value: unknownText, unknown, from: 'release' });

  const { builtInLabels } = notes.reader.settings.has;
  const ownLabels = builtInLabels ? labels : new Map(labels);
  const addBuiltIn = (key: string, field: Effective, value = field.value) => {
    const lost = labels.get(key);
    if (lost?.from === 'common' && !builtInLabels) return;
    if (lost?.origin && lost.value !== value && !lost.unknown && !field.unknown) {
      const places = { origin: lost.origin, winner: field.origin ?? lost.origin };
      notes.lostOverrides.push({ kind: 'label', by: 'built-in', key, ...places });
    }
    labels.set(key, new BuiltInLabel(value, field));
  };
  addBuiltIn('name', name);
  addBuiltIn('namespace', namespace);
  addBuiltIn('chart', chart, chart.value.slice(chart.value.lastIndexOf('/') + 1));
  return { labels, ownLabels };
}

/**
 * The first unknown among the labels. The built-in ones do not count, as their own fields tell
 * whether they are known.
 */
export function unknownAmong(labels: ReadonlyMap<string, Label>): Unknown | undefined {
  for (const { from, unknown } of labels.values())
    if (unknown && from !== 'built-in') return unknown;
  return undefined;
}

class WrittenLabel extends WrittenText implements Label {
  constructor(
    text: string,
    node: YamlNode,
    readonly from: 'release' | 'common',
  ) {
    super(text, node);
  }
}

class BuiltInLabel implements Label {
  readonly from = 'built-in';

  constructor(
    readonly value: string,
    private readonly field: Effective,
  ) {}

  get origin(): Origin | undefined {
    return this.field.origin;
  }

  get node(): YamlNode | undefined {
    return this.field.node;
  }

  get unknown(): Unknown | undefined {
    return this.field.unknown;
  }
}

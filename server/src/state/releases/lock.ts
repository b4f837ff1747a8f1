// Applies a state file's lock file to the chart versions of its releases.
import { unknownText } from '../../../../common/src/protocol';
import { satisfiesConstraint } from '../../../../common/src/version-ranges';
import type { Unknown } from '../../template';
import { nameOf } from '../../text/paths';
import {
  fieldOf,
  itemsOf,
  resolveFrom,
  type Effective,
  type Repository,
  type Written,
} from '../model';
import { unknownAt } from '../model/marks';
import type { LoadNotes } from '../sources/load-notes';
import { parsePlain } from '../sources/parse';
import { splitChart } from './chart';

/** The versions that `helmfile deps` pinned. The file is read only once a release needs it. */
export class Lock {
  /** Set once the file has been found. */
  file: string | undefined;
  private readonly repositories: ReadonlySet<string | undefined>;
  private pins: Map<string, Written<string>[]> | Unknown | null | undefined;

  constructor(
    private readonly notes: LoadNotes,
    private readonly stateFile: string,
    private readonly path: Written<string> | undefined,
    repositories: readonly Repository[],
  ) {
    this.repositories = new Set(repositories.map(({ name }) => name?.value));
  }

  /** The version to install. Undefined where the lock file has none that fits, which is a fault. */
  pin(chart: Effective, version: Effective): Effective | undefined {
    if (this.pins === null) return version;
    const [repository, name = ''] = splitChart(chart.value) ?? [];
    if (!chart.unknown && (repository === undefined || !this.repositories.has(repository)))
      return version;
    if (this.pins === undefined) this.pins = this.read();
    if (this.pins === null || version.unknown) return version;
    if (!(this.pins instanceof Map)) return { value: unknownText, unknown: this.pins };
    if (chart.unknown) return { value: unknownText, unknown: chart.unknown };
    return this.pins
      .get(name)
      ?.find(({ value }) => satisfiesConstraint(version.value || '*', value));
  }

  private read(): Map<string, Written<string>[]> | Unknown | null {
    const { reader, folder } = this.notes;
    if (this.path?.unknown) return this.path.unknown;
    const stem = nameOf(this.stateFile).replace(/(\.yml)?(\.yaml)?(\.gotmpl)?$/, '');
    const file = resolveFrom(reader, folder, this.path?.value || `${stem}.lock`);
    const content = reader.read(file);
    if (!('text' in content)) {
      return content.problem === 'hidden' && this.path
        ? unknownAt('hidden', this.path.origin)
        : null;
    }

    this.file = file;
    const { text } = content;
    const { source, faults, brokenSyntax } = reader.parse(`lock ${file}`, [text], () =>
      parsePlain(text, file, 'lock', reader.settings),
    );
    this.notes.addAll(faults);
    const pins = new Map<string, Written<string>[]>();
    const [document] = source.documents;
    for (const item of document ? itemsOf(document, 'dependencies') : []) {
      const name = fieldOf(item, 'name')?.value ?? '';
      const version = fieldOf(item, 'version');
      if (version) pins.set(name, [...(pins.get(name) ?? []), version]);
    }
    return brokenSyntax?.unknown ?? pins;
  }
}

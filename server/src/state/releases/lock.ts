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
  type State,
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
  private readonly repositories: ReadonlyMap<string | undefined, Repository>;
  private pins: Map<string, Written<string>[]> | Unknown | null | undefined;

  constructor(
    private readonly notes: LoadNotes,
    private readonly state: Pick<State, 'file' | 'cwd'>,
    private readonly path: Written<string> | undefined,
    repositories: readonly Repository[],
  ) {
    this.repositories = new Map(repositories.map((each) => [each.name?.value, each]));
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
    const { pins } = this;
    const isShortened =
      this.notes.reader.settings.has.locksOciByLastName && this.repositories.get(repository)?.oci;
    return (isShortened ? [nameOf(name), name] : [name])
      .flatMap((each) => pins.get(each) ?? [])
      .find(({ value }) => satisfiesConstraint(version.value || '*', value));
  }

  private read(): Map<string, Written<string>[]> | Unknown | null {
    const { reader, folder } = this.notes;
    if (this.path?.unknown) return this.path.unknown;
    const stem = nameOf(this.state.file).replace(/(\.yml)?(\.yaml)?(\.gotmpl)?$/, '');
    const { has, yamlLibrary } = reader.settings;
    const isFromState = this.path?.value ? has.lockPathFromState : has.lockBesideState;
    const start = isFromState ? folder : this.state.cwd;
    const file = resolveFrom(reader, start, this.path?.value || `${stem}.lock`);
    const content = reader.read(file);
    if (!('text' in content)) {
      return content.problem === 'hidden' && this.path
        ? unknownAt('hidden', this.path.origin)
        : null;
    }

    this.file = file;
    const { text } = content;
    const { source, faults, brokenSyntax } = reader.parse(`lock ${file}`, [text, yamlLibrary], () =>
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

// All that is compared of one release on one side. The costly parts are worked out only on demand.
import { cached } from '../../../common/src/collections';
import { secretReference } from '../../../common/src/secrets';
import {
  givenValues,
  ifKnown,
  keysOf,
  renderRelease,
  type Chart,
  type KeyCursor,
  type ReleaseRendering,
} from '../charts';
import { localChart, releaseValues, type Fault, type State } from '../state';
import type { KeyPath } from '../state/schema';
import { replacePlaceholders, type Unknown, type ValueMap } from '../template';
import { isTemplateName, resolvePath } from '../text/paths';
import type { Span } from '../text/spans';
import { leavesOf, writtenText, type Leaf } from './leaves';
import {
  filesAt,
  filesNamedIn,
  isDocumentation,
  templateTextsOf,
  valuesNamedIn,
} from './named-files';
import { optionsOf, settingsOf } from './settings';
import { isRealFault, type Subject } from './side';
import { inputsOf, isAt } from './unknown-inputs';

const itemsByState = new WeakMap<State, Span[]>();
/** Whether an action stands within the item of some release. */
const isInItem = new WeakMap<Span, boolean>();

export class ReleaseFacts {
  readonly settings: readonly Leaf[];
  readonly values: readonly Leaf[];
  /** What helmfile would fail on in its values. */
  readonly faults: readonly Fault[];
  private readonly given: ValueMap;
  private readonly renderings = new Map<boolean, ReleaseRendering>();
  private cursor: KeyCursor | null | undefined;

  constructor(readonly subject: Subject) {
    const { values, layers, faults } = givenTo(subject);
    this.settings = settingsOf(subject);
    this.values = leavesOf(values, layers);
    this.faults = faults.filter(isRealFault);
    this.given = values;
  }

  /** Undefined where it is not at hand. */
  chart(): Chart | undefined {
    const { side, load, state, release } = this.subject;
    return ifKnown(() => side.charts.chartOf(load, state, release));
  }

  localFolder(): string | undefined {
    const { load, state, release } = this.subject;
    return localChart(load, state, release)?.folder;
  }

  /** `assumesNothing` takes what only the cluster could tell for unknown. */
  rendering(assumesNothing = false): ReleaseRendering {
    const { side, load, state, release } = this.subject;
    return cached(this.renderings, assumesNothing, () =>
      renderRelease(side.charts, load, state, release, { assumesNothing }),
    );
  }

  /** False only where the chart is at hand, and no setting makes it read the value. */
  mayRead(path: KeyPath): boolean {
    if (this.cursor === undefined) {
      const chart = this.subject.release.lists.has('dependencies') ? undefined : this.chart();
      const keys = chart && ifKnown(() => keysOf(chart));
      this.cursor = keys?.isComplete ? keys.top(this.given) : null;
    }
    let { cursor } = this;
    for (const step of path) {
      if (!cursor || cursor.isWhole) return true;
      const inner = cursor.step(step);
      // Even a key that is never read makes a map count as not empty.
      if (!inner.isRead) return cursor.isTested;
      cursor = inner;
    }
    return true;
  }

  /** The unknowns of its settings and of these values, and those that may hide any of its fields. */
  unknownsWith(values: readonly Leaf[]): Unknown[] {
    const { release, state } = this.subject;
    return [
      ...[...this.settings, ...values].flatMap(({ unknowns }) => unknowns),
      ...release.unknowns.map(({ unknown }) => unknown),
      ...state.unknownContent.map(({ unknown }) => unknown).filter((one) => !isInclude(state, one)),
    ];
  }

  /** What goes into the unknowns of `unknownsWith`, and into the `ref+` references among the values. */
  inputsWith(values: readonly Leaf[]): string[] {
    const { subject } = this;
    const { side, load, state, release } = subject;
    const references = values
      .map(({ identity }) => identity)
      .filter((text) => secretReference.test(text));
    const named = filesNamedIn(side, state.cwd, references);
    const unknowns = this.unknownsWith(values);
    if (unknowns.length === 0) return named;

    const { files, paths } = releaseValues(load, state, release);
    const sources = [...files, ...release.renderedFields.map((rendered) => ({ rendered }))];
    const covers = (outer: Span, { file, start, end }: Span) =>
      outer.file === file && start < outer.end && end > outer.start;
    const own = release.node.origin;
    const items = cached(itemsByState, state, () => state.releases.map(({ node }) => node.origin));
    const isForeign = (span: Span) =>
      !covers(own, span) && cached(isInItem, span, () => items.some((item) => covers(item, span)));
    // A release's own templates have no trace where they are escaped, so they count as they are written.
    const templates = ['valuesTemplate', 'setTemplate', 'installedTemplate', 'conditionTemplate']
      .flatMap((key) => release.lists.get(key) ?? release.fields.get(key)?.value ?? [])
      .map((node) => replacePlaceholders(writtenText(node)));
    return [
      ...named,
      ...inputsOf({ ...subject, sources, paths, isForeign }, unknowns),
      ...templates.flatMap((text) => [text, ...valuesNamedIn(text, state.values)]),
    ];
  }

  /** The files and the state values that its hooks and options name, such as a patch or a script. */
  namedInputs(): string[] {
    const { side, state, release } = this.subject;
    const options = [...optionsOf(this.subject)]
      .filter(([key]) => key !== 'description')
      .flatMap(([, nodes]) => nodes);
    const hooks = [...release.hooks, ...state.hooks].flatMap(({ node }) =>
      node.kind === 'map'
        ? node.entries.filter(({ key }) => !/^(name|events)$/.test(key.text))
        : [],
    );
    const texts = [...options, ...hooks.map(({ value }) => value)].map(writtenText);
    const templates = options.flatMap((node) =>
      node.kind === 'scalar' && isTemplateName(node.text)
        ? templateTextsOf(side, resolvePath(state.folder, node.text))
        : [],
    );
    const rendered = texts.map((text) =>
      text.replace(/\{\{-?\s*\.(Release|Environment)\.Name\s*-?\}\}/g, (_, owner) =>
        owner === 'Release' ? release.name.value : state.environment,
      ),
    );
    return [
      ...filesNamedIn(side, state.folder, rendered),
      ...[...texts, ...templates].flatMap((text) => valuesNamedIn(text, state.values)),
    ];
  }

  /** The files of a local chart that we cannot load, such as a kustomization. */
  chartInputs(): string[] {
    const folder = this.localFolder();
    const { side } = this.subject;
    const touched = side.touched.filter((file) => !isDocumentation(file));
    return folder === undefined ? [] : filesAt({ ...side, touched }, [folder]);
  }
}

/** Whether an unknown stands for the releases of a sub-helmfile, which leaves the state's own alone. */
export function isInclude({ includes }: State, unknown: Unknown): boolean {
  return includes.some(({ reference }) => isAt(unknown, reference.path.origin));
}

/** Where Helm cannot take the `set` entries, the rendering says why. */
function givenTo({ side, load, state, release }: Subject) {
  const given = ifKnown(() => givenValues(side.charts, load, state, release));
  return given ?? { ...releaseValues(load, state, release), layers: [] };
}

// Renders one release as `helmfile template` has Helm render it.
import { cached } from '../../../common/src/collections';
import { listed } from '../../../common/src/wording';
import {
  isValidReleaseName,
  override,
  withPlacesOf,
  writtenValue,
  type Fault,
  type Load,
  type LoadedRelease,
  type State,
} from '../state';
import type { KeyPath } from '../state/schema';
import type { ValueMap } from '../template';
import type { Span } from '../text/spans';
import type { ChartFinder } from './finding/find';
import { ChartError, finished, UnknownChart, type Chart } from './model/chart';
import { installationOf, type InstallationOptions } from './model/installation';
import { effectsOn, effectsWithin, type ValueEffect } from './rendering/effects';
import { inHelmsOrder, type Manifest } from './rendering/manifests';
import { ChartRun } from './rendering/run';
import type { TemplateOutput } from './rendering/templates';
import { Coalescer, type ValuesTree } from './values/coalesce';
import { resolveDependencies } from './values/dependencies';
import { givenValues } from './values/given';

export type ReleaseRendering =
  | RenderedRelease
  /** helmfile would fail on the release's values, before it calls Helm. */
  | { readonly kind: 'faulty-values'; readonly faults: readonly Fault[] }
  /** Helm would fail. `message` is a sentence, which may quote a value. `span` is in the chart. */
  | { readonly kind: 'failed'; readonly message: string; readonly span?: Span }
  /** `reason` is a clause that can follow "since". */
  | { readonly kind: 'unknown'; readonly reason: string };

export interface RenderedRelease {
  readonly kind: 'rendered';
  readonly manifests: readonly Manifest[];
  /** The keys of the release that change its objects, and that were not applied. */
  readonly unapplied: readonly string[];
  /** With the chart's defaults. `placeOf` knows the user's entries. */
  readonly values: ValueMap;
  /** Whether a manifest's template read a value at all. This is cheap. */
  reads(manifest: Manifest, path: KeyPath): boolean;
  /** The first call for a template renders it once for each of the user's values that it read. */
  effectsOn(manifest: Manifest): ValueEffect[];
}

export interface RenderOptions extends InstallationOptions {
  /** Takes the place of the release's own. */
  readonly chart?: Chart;
}

/** Each of these makes helmfile run a program over the chart or its output. */
const programKeys = [
  'strategicMergePatches',
  'jsonPatches',
  'transformers',
  'forceNamespace',
  'dependencies',
  'postRenderer',
];

export function renderRelease(
  finder: ChartFinder,
  load: Load,
  state: State,
  release: LoadedRelease,
  options: RenderOptions = {},
): ReleaseRendering {
  try {
    const { values, faults } = givenValues(finder, load, state, release);
    const stopping = faults.filter(({ stops }) => stops !== 'nothing');
    if (stopping.length > 0) return { kind: 'faulty-values', faults: stopping };
    const { name } = release;
    if (!name.unknown && !isValidReleaseName(name.value))
      throw new ChartError(
        'Helm takes only a name of at most 53 small letters, digits, `-` and `.`.',
      );
    const chart = options.chart ?? finder.chartOf(load, state, release);
    const run = new ChartRun(
      chart,
      values,
      installationOf(load, state, release, finder.helmVersion, options),
    );
    const refused = checksSchema(state, release) ? run.schemaFaults() : [];
    if (refused.length > 0) {
      const problems = refused.map(
        ({ path, problem }) => `${path.join('.') || 'the values'} ${problem}`,
      );
      throw new ChartError(
        `The chart's values.schema.json refuses the values: ${listed([...new Set(problems)], 10)}.`,
      );
    }
    const failure = finished(run.render());
    if (failure)
      return {
        kind: 'failed',
        message: `${failure.where}: ${failure.message}`,
        span: failure.span,
      };
    return rendered(run, unappliedKeys(state, release));
  } catch (error) {
    if (error instanceof ChartError) return { kind: 'failed', message: error.message };
    if (error instanceof UnknownChart) return { kind: 'unknown', reason: error.message };
    throw error;
  }
}

/** What a release's templates see as `.Values`. Throws a `ChartError` or an `UnknownChart`. */
export function valuesWithDefaults(
  finder: ChartFinder,
  load: Load,
  state: State,
  release: LoadedRelease,
  chart = finder.chartOf(load, state, release),
): ValueMap {
  const { values } = givenValues(finder, load, state, release);
  const coalescer = new Coalescer(finder.helmVersion);
  const root = resolveDependencies(chart, values, coalescer);
  return withPlacesOf(coalescer.valuesOf(root, values), withGlobalsPassed(root, values));
}

/** A subchart's copy of a global is written where the global is, and is as secret. */
function withGlobalsPassed({ children }: ValuesTree, given: ValueMap): ValueMap {
  const global = given.get('global');
  const passed: ValueMap = new Map(global instanceof Map ? [['global', global]] : []);
  const below = children.map((child): [string, ValueMap] => {
    const own = given.get(child.name);
    return [
      child.name,
      withGlobalsPassed(child, own instanceof Map ? override(own, passed) : passed),
    ];
  });
  return override(given, new Map(below));
}

export function checksSchema(state: State, release: LoadedRelease): boolean {
  return optionOf(state, release, 'skipSchemaValidation') !== 'true';
}

export function unappliedKeys(state: State, release: LoadedRelease): string[] {
  return programKeys.filter((key) => release.lists.has(key) || optionOf(state, release, key));
}

export function optionOf(state: State, release: LoadedRelease, key: string): string | undefined {
  return writtenValue(release.fields.get(key) ?? state.helmDefaults.get(key))?.value;
}

function rendered(run: ChartRun, unapplied: readonly string[]): RenderedRelease {
  const outputs = new Map(run.outputs.map((output) => [output.placed.name, output]));
  const effects = new Map<TemplateOutput, ValueEffect[]>();
  let values: ValueMap | undefined;
  return {
    kind: 'rendered',
    manifests: inHelmsOrder(
      run.outputs.flatMap(({ manifests }) => manifests),
      run.installation.helmVersion,
    ),
    unapplied,
    get values() {
      return (values ??= withPlacesOf(run.values(), run.given));
    },
    reads({ source }, path) {
      const output = outputs.get(source);
      return output !== undefined && run.hasRead(output, path);
    },
    effectsOn(manifest) {
      const output = outputs.get(manifest.source);
      return output
        ? effectsWithin(
            cached(effects, output, () => effectsOn(run, output)),
            output,
            manifest,
          )
        : [];
    },
  };
}

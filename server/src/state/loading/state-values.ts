// Loads state values: the lists under the top-level `values` and under the selected environment.
import type { Unknown, ValueMap } from '../../template';
import {
  writtenValue,
  type EnvironmentScope,
  type PathRole,
  type ValuesEntry,
  type Written,
} from '../model';
import { unknownConditionOnItem } from '../model/marks';
import {
  unknownContentIn,
  listIn,
  valuesEntry,
  type EnvironmentSpec,
  type Spec,
} from '../model/spec';
import { mergeStrategies } from '../schema';
import type { LoadNotes } from '../sources/load-notes';
import { unknownContentOfPath, resolveReference } from '../sources/references';
import { loadSecrets } from '../sources/secrets-files';
import { loadHclFile, loadValuesFile, unknownLayer } from '../sources/values-files';
import { inlineValues } from '../values/convert';
import { withUnknownEntries, noValues, override } from '../values/merge';
import { afterMerging, emptyScope, layerScopes, mergedValues, reparseMap } from '../values/scope';
import { scopeInputs, stateData } from '../values/template-data';
import { FallbackStack, OverrideStack } from './merge-strategies';

/** The most items in a list under `fallback`, where each is merged with all before it. */
const mostFallbacks = 1000;

interface ListOptions {
  readonly role: PathRole;
  /** What its templates see. */
  readonly scope: EnvironmentScope;
  readonly handler?: Written<string>;
  /** Set under `mergeStrategy: fallback`, where earlier items win and later templates see them. */
  readonly isFallback?: boolean;
}

/** The scope after one part, from the one that it saw. `given` beats what the part declares. */
export function loadScope(
  notes: LoadNotes,
  spec: Spec,
  seen: EnvironmentScope,
  { given, isFirst }: { given?: EnvironmentScope; isFirst?: boolean },
): EnvironmentScope {
  const environment = spec.environments.get(seen.name);
  const own = {
    ...emptyScope(notes.reader.settings),
    kubeContext: environment?.kubeContext?.value ?? '',
    values: environment ? loadEnvironment(notes, spec, environment, seen) : noValues,
  };
  const isOpen = environment
    ? spec.unknownContent.get('bases')
    : unknownContentIn(spec, 'environments');
  own.values = overUnknownLayer(notes, own.values, environment?.unknownContent ?? isOpen);
  const scope = layerScopes(layerScopes(seen, own), given);

  const entries = listIn(spec, 'values').map(valuesEntry);
  // An older helmfile has merged the environment into what came before, in place, if anything did.
  const visible = seen.has.layeredValues || isFirst ? seen : { ...seen, values: scope.values };
  const defaults = loadValuesList(notes, entries, { role: 'state-values', scope: visible });
  const upper = overUnknownLayer(notes, defaults, unknownContentIn(spec, 'values'));
  return afterMerging({ ...scope, defaults: override(scope.defaults, upper) });
}

export function loadValuesList(
  notes: LoadNotes,
  entries: readonly ValuesEntry[],
  { role, scope, handler, isFallback }: ListOptions,
): ValueMap {
  const stack = new (isFallback ? FallbackStack : OverrideStack)(notes.reader);
  const add = (values: ValueMap, unknownCondition?: Unknown) =>
    stack.add(unknownCondition ? withUnknownEntries(values, unknownCondition) : values);
  const hclLayers: ValueMap[] = [];

  const addPath = (path: Written<string>, unknownCondition: Unknown | undefined) => {
    const reference = resolveReference(notes, role, path, handler);
    const unknownContent = unknownContentOfPath(reference);
    if (unknownContent && (reference.unknown || !unknownCondition))
      add(unknownLayer(notes.reader, unknownContent));
    for (const file of reference.files) {
      if (file.endsWith('.hcl')) {
        hclLayers.push(loadHclFile(notes, file, path.origin));
        continue;
      }
      const seen = stack.seenByFile(valuesForTemplates(scope));
      const data = () => stateData(scope, seen, '');
      const input = { use: 'state-values', seen, inputs: () => scopeInputs(scope), data } as const;
      const values = loadValuesFile(notes, file, () => path.origin, input);
      add(values, unknownCondition);
    }
  };

  for (const [index, entry] of entries.entries()) {
    const node = entry.kind === 'path' ? entry.path.node : entry.node;
    if (isFallback && index === mostFallbacks) {
      const what = 'items of `values` under `fallback`';
      notes.report(node.origin, { kind: 'limit', what, limit: mostFallbacks });
      break;
    }
    const unknownCondition = unknownConditionOnItem(node);
    notes.under(unknownCondition, () => {
      if (entry.kind === 'path') return addPath(entry.path, unknownCondition);
      const { values, faults } = inlineValues(entry.node, 'state-values');
      notes.addAll(faults);
      // helmfile copies a `helmfiles` entry by printing it as YAML and parsing that.
      add(role === 'helmfile-values' ? reparseMap(values) : values, unknownCondition);
    });
  }
  for (const values of hclLayers) add(values);
  return stack.merged();
}

/** What `.Values` holds in a template of state values. */
function valuesForTemplates(scope: EnvironmentScope): ValueMap {
  if (scope.has.layeredValues) return mergedValues(scope);
  return scope.has.valuesTemplatesSeeValues ? scope.values : noValues;
}

function loadEnvironment(
  notes: LoadNotes,
  spec: Spec,
  environment: EnvironmentSpec,
  scope: EnvironmentScope,
) {
  const { mergeStrategy: strategy, missingFileHandler: handler } = environment;
  if (strategy?.value) notes.checkChoice('mergeStrategy', strategy, mergeStrategies);
  const isFallback = strategy?.value === 'fallback';
  const options = { role: 'environment-values', scope, handler, isFallback } as const;
  let values = loadValuesList(notes, environment.values, options);

  const topLevel = scope.has.topLevelHandler ? spec.fields.get('missingFileHandler') : undefined;
  const secretsHandler = handler ?? writtenValue(topLevel);
  for (const path of environment.secrets) {
    const unknownCondition = unknownConditionOnItem(path.node);
    const layers = notes.under(unknownCondition, () =>
      loadSecrets(notes, 'environment-secrets', path, secretsHandler),
    );
    for (const layer of layers)
      values = override(
        values,
        unknownCondition ? withUnknownEntries(layer, unknownCondition) : layer,
      );
  }
  return values;
}

/** Puts a layer of which nothing is known beneath the values. */
export function overUnknownLayer(
  notes: LoadNotes,
  values: ValueMap,
  unknown: Unknown | undefined,
): ValueMap {
  return unknown ? override(unknownLayer(notes.reader, unknown), values) : values;
}

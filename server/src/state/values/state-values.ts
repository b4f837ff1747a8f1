// State values: the lists under `values` and under the selected environment.
import type { Unknown, ValueMap } from '../../template';
import type { Findings } from '../findings';
import { presenceOf } from '../marks';
import type { PathRole, Scope, ValuesEntry, Written } from '../model';
import { absenceOf, resolveReference } from '../references';
import { scopeInputs, stateData } from '../rendering';
import { mergeStrategies } from '../schema';
import { hiddenIn, listIn, valuesEntry, type EnvironmentSpec, type Spec } from '../spec';
import { writtenValue } from '../written';
import { inlineValues } from './convert';
import { loadHclFile, loadSecretsFile, loadValuesFile, unknownLayer } from './files';
import { doubt, noValues, override } from './merge';
import { emptyScope, layerScopes, mergedValues } from './scope';
import { FallbackStack, OverrideStack } from './stacks';

/** Under `fallback`, each item is merged with all before it. */
const mostFallbacks = 1000;

interface ListOptions {
  readonly role: PathRole;
  /** What its templates see. */
  readonly scope: Scope;
  readonly handler?: Written<string>;
  /** Earlier items win, and later templates see them. */
  readonly isFallback?: boolean;
}

/** The scope after one part, from the one that it saw. `given` beats what the part declares. */
export function loadScope(findings: Findings, spec: Spec, seen: Scope, given?: Scope): Scope {
  const environment = spec.environments.get(seen.name);
  const own = {
    ...emptyScope(seen.name),
    kubeContext: environment?.kubeContext?.value ?? '',
    values: environment ? loadEnvironment(findings, spec, environment, seen) : noValues,
  };
  const isOpen = environment ? spec.hidden.get('bases') : hiddenIn(spec, 'environments');
  own.values = beneath(findings, own.values, environment?.hidden ?? isOpen);
  const scope = layerScopes(layerScopes(seen, own), given);

  const entries = listIn(spec, 'values').map(valuesEntry);
  const defaults = loadValuesList(findings, entries, { role: 'state-values', scope: seen });
  const upper = beneath(findings, defaults, hiddenIn(spec, 'values'));
  return { ...scope, defaults: override(scope.defaults, upper) };
}

export function loadValuesList(
  findings: Findings,
  entries: readonly ValuesEntry[],
  { role, scope, handler, isFallback }: ListOptions,
): ValueMap {
  const stack = isFallback ? new FallbackStack(findings) : new OverrideStack(findings);
  const add = (values: ValueMap, presence?: Unknown) =>
    stack.add(presence ? doubt(values, presence) : values);
  const hclLayers: ValueMap[] = [];

  const addPath = (path: Written<string>, presence: Unknown | undefined) => {
    const reference = resolveReference(findings, role, path, handler);
    const absence = absenceOf(reference, handler);
    if (absence && (reference.unknown || !presence)) add(unknownLayer(findings.reader, absence));
    for (const file of reference.files) {
      if (file.endsWith('.hcl')) {
        hclLayers.push(loadHclFile(findings, file, path.origin));
        continue;
      }
      const seen = stack.seenByFile(mergedValues(scope));
      const data = () => stateData(scope, seen, '');
      const input = { use: 'state-values', seen, inputs: () => scopeInputs(scope), data } as const;
      add(
        loadValuesFile(findings, file, () => path.origin, input),
        presence,
      );
    }
  };

  for (const [index, entry] of entries.entries()) {
    const node = entry.kind === 'path' ? entry.path.node : entry.node;
    if (isFallback && index === mostFallbacks) {
      findings.report(node.origin, {
        kind: 'limit',
        what: 'items of `values` under `fallback`',
        limit: mostFallbacks,
      });
      break;
    }
    const presence = presenceOf(node);
    findings.under(presence, () => {
      if (entry.kind === 'path') return addPath(entry.path, presence);
      const { values, faults } = inlineValues(entry.node, 'state-values');
      findings.addAll(faults);
      add(values, presence);
    });
  }
  for (const values of hclLayers) add(values);
  return stack.merged();
}

function loadEnvironment(
  findings: Findings,
  spec: Spec,
  environment: EnvironmentSpec,
  scope: Scope,
) {
  const { mergeStrategy: strategy, missingFileHandler: handler } = environment;
  if (strategy?.value && !strategy.unknown && !mergeStrategies.includes(strategy.value)) {
    const choice = {
      key: 'mergeStrategy',
      value: strategy.value,
      choices: mergeStrategies,
    } as const;
    findings.report(strategy.origin, { kind: 'invalid-choice', ...choice });
  }
  const isFallback = strategy?.value === 'fallback';
  const options = { role: 'environment-values', scope, handler, isFallback } as const;
  let values = loadValuesList(findings, environment.values, options);

  const secretsHandler = handler ?? writtenValue(spec.fields.get('missingFileHandler'));
  for (const path of environment.secrets) {
    const layers = findings.under(presenceOf(path.node), () =>
      loadSecrets(findings, 'environment-secrets', path, secretsHandler),
    );
    values = layers.reduce(override, values);
  }
  return values;
}

export function loadSecrets(
  findings: Findings,
  role: PathRole,
  path: Written<string>,
  handler: Written<string> | undefined,
): ValueMap[] {
  const reference = resolveReference(findings, role, path, handler);
  const absence = absenceOf(reference, handler);
  if (absence) return [unknownLayer(findings.reader, absence)];
  return reference.files.map((file) => loadSecretsFile(findings, file, path.origin));
}

/** Puts a layer of which nothing is known beneath the values. */
function beneath(findings: Findings, values: ValueMap, unknown: Unknown | undefined): ValueMap {
  return unknown ? override(unknownLayer(findings.reader, unknown), values) : values;
}

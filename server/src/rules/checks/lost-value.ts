// The rule `lost-value`, with its explanation, its example and its check of state values.
// `charts/values/dropped-value.ts` checks the values of releases.
import { cached } from '../../../../common/src/collections';
import { itemsOf, type State, type ValuesFile, type Visit } from '../../state';
import { unknownOf } from '../../template';
import type { YamlNode } from '../../yaml';
import { valueAt } from '../analysis/missing-values';
import { entryAlong, layersOfEnvironment, leavesOf } from '../analysis/state-values';
import type { Rule, RuleFinding } from '../core/rule';
import { quote } from '../core/wording';

export const lostValue: Rule = {
  code: 'lost-value',
  severity: 'warning',
  summary: 'A value is silently dropped as files and layers are merged.',
  explanation: `- Only the first document of a file of state values is read. So it is with a release's values file
  that has \`ref+\` anywhere, and with every values file under Helm 3.
- A \`null\` in an environment, or in a \`helmfiles\` item, does not clear a value of a lower layer such as the
  top-level \`values\`. Within one \`values\` list it does.
- \`{}\` clears nothing, since maps are merged.
- A key with nothing under it is a \`null\`, and so wipes out the map of an earlier file in its list.
- \`valuesTemplate\` comes before \`values\`, and \`setTemplate\` before \`set\`, whatever their order in the file.`,
  example: {
    'helmfile.yaml': `values:
  - shop.yaml
releases:
  - name: web
    chart: ./chart
`,
    'shop.yaml': `replicas: 1
---
domain: shop.example.com
`,
  },
  *check(context) {
    for (const visit of context.visits) {
      const { state } = visit;
      yield* cached(known, state, () => [
        ...state.valuesFiles.flatMap((file) =>
          laterDocuments(file, 'helmfile reads only the first document of a file of state values'),
        ),
        ...inEnvironment(state),
      ]);
      yield* inItem(visit);
    }
  },
};

const known = new WeakMap<State, readonly RuleFinding[]>();

export function laterDocuments(file: ValuesFile, cause: string): RuleFinding[] {
  // Asking for the documents of a template parses its output.
  if (!/\n(---|\.\.\.)/.test(file.text)) return [];
  return file.documents.slice(1).flatMap((document) => {
    const [first] = document.kind === 'map' ? document.entries : [];
    const message = `This is dropped: ${cause}. Remove the \`---\` above it, or make it a file of its own.`;
    return first ? { span: first.key.origin, message } : [];
  });
}

/** For an empty key that replaces a map. */
export function wipeOut(key: YamlNode, earlier: RuleFinding['span'] | undefined): RuleFinding {
  return {
    span: key.origin,
    message:
      'A key with nothing under it is `null`, so it wipes out what an earlier file sets there. Remove the key, or write `null` if that is meant.',
    related: earlier && [{ span: earlier, message: 'This is lost.' }],
  };
}

export function notEmptied(node: YamlNode, earlier: RuleFinding['span'] | undefined): RuleFinding {
  return {
    span: node.origin,
    message:
      'Maps are merged, so `{}` clears nothing, and the earlier entries stay. Set them only where they are wanted.',
    related: earlier && [{ span: earlier, message: 'These stay.' }],
  };
}

export function isEmptyKey(node: YamlNode): boolean {
  return isNull(node) && node.start === node.end;
}

function isNull(node: YamlNode): boolean {
  return node.kind === 'scalar' && node.type === 'null';
}

function* inEnvironment(state: State): Iterable<RuleFinding> {
  if (state.environments.get(state.environment)?.mergeStrategy?.value === 'fallback') return;
  const layers = layersOfEnvironment(state);
  for (const [index, layer] of layers.entries()) {
    for (const { path, entry } of leavesOf(layer)) {
      const { key, value } = entry;
      if (!isNull(value) && value.kind !== 'map') continue;
      // What comes later, or from the includer or the command line, is meant to win.
      const isGiven = state.givenValues && valueAt(state.givenValues, path);
      if (isGiven || layers.slice(index + 1).some((later) => entryAlong(later, path))) continue;

      const earlier = layers.slice(0, index).flatMap((other) => entryAlong(other, path) ?? []);
      const last = earlier.at(-1);
      const lostMap =
        last?.value.kind === 'map' && last.value.entries.length > 0 && last.key.origin;
      if (value.kind === 'map') {
        const lower = valueAt(state.scope.defaults, path);
        const kept = lostMap || (lower?.value instanceof Map && lower.value.size > 0 && lower.span);
        if (kept) yield notEmptied(value, kept);
      } else if (!isEmptyKey(value)) yield* notCleared(state, path, value);
      else if (lostMap) yield wipeOut(key, lostMap);
    }
  }
}

function* inItem({ state, include }: Visit): Iterable<RuleFinding> {
  if (!include?.givenValues) return;
  for (const { path, entry } of itemsOf(include.node, 'values').flatMap(leavesOf)) {
    const isExplicit = isNull(entry.value) && !isEmptyKey(entry.value);
    if (isExplicit && valueAt(include.givenValues, path)?.value === null)
      yield* notCleared(state, path, entry.value);
  }
}

function* notCleared(state: State, path: readonly string[], node: YamlNode): Iterable<RuleFinding> {
  const { value = null, span } = valueAt(state.values, path) ?? {};
  if (value === null || unknownOf(value)) return;
  yield {
    span: node.origin,
    message: `\`null\` does not clear a state value of a lower layer, so ${quote(path.join('.'))} keeps it. Use \`false\`, \`""\` or \`[]\`, or set it only where it is wanted.`,
    related: span && [{ span, message: 'This value stays.' }],
  };
}

// Finds the actions in a state file that nothing renders, and tells helmfile's actions from those
// of other programs.
import { cached } from '../../../../common/src/collections';
import type { Visit } from '../../state';
import { readBool } from '../../state/schema';
import { actionsIn, hasAction, hasClosedAction } from '../../syntax';
import type { Span } from '../../text/spans';
import { entryOf, type YamlNode, type YamlScalar } from '../../yaml';
import type { RuleContext } from '../core/context';
import type { Severity } from '../core/diagnostic';
import { childrenOf, scalarsIn } from './scalars';

/** Who can render an action: helmfile alone, or a chart's `tpl` too. */
export type Audience = 'helmfile' | 'chart';

const helmfileOnly =
  /(?<![\w.$)"])\$?(\.Environment\.(Name|Values|KubeContext)|\.StateValues\b|\.Release\.(Labels|KubeContext|Chart)|(requiredEnv|env|exec|readFile|get|getOrNil) ["'`]|fetchSecretValue\b|expandSecretRefs\b)/;
const sharedWithCharts = /(?<![\w.$)"])\$?(\.Values\b|\.(Release|Chart|Capabilities)\.|include ")/;
/** Grafana's alerts have `.Values` too, and the templates of Vault and Consul have `env`. */
const foreign = /\$(labels|values?)\b|(?<!Release)\.(Alerts|Labels)\b|\b(secret|service|key) "/;

/** Undefined where a text has only the actions of another program, such as Prometheus. */
export function audienceOf(text: string): Audience | undefined {
  if (!hasAction(text)) return undefined;
  const actions = actionsIn(text).flatMap((action) => (action.closed ? action.text : []));
  const own = actions.filter((action) => !foreign.test(action));
  const isMixed = own.length < actions.length;
  if (own.some((action) => helmfileOnly.test(action) && !(isMixed && /\benv "/.test(action))))
    return 'helmfile';
  const isShared = (action: string) =>
    sharedWithCharts.test(action) && !(isMixed && /\.Values(\.[A-Z]\d*)?(?![\w.])/.test(action));
  return own.some(isShared) || (actions.every(readsNoData) && actions.length > 0)
    ? 'chart'
    : undefined;
}

/** A call such as `randAlphaNum 8`. A lone word is more likely a label in one of Grafana's legends. */
function readsNoData(action: string): boolean {
  const code = action.replace(/"[^"]*"/g, '""');
  const name = /^\{\{-?\s*(?:""\s*\|\s*(\w+)|(\w+) +[|"\d])/.exec(code)?.slice(1).join('');
  return (
    name !== undefined &&
    !/[.$]/.test(code) &&
    /^(rand|now|b64|upper|lower|uuid|sha|gen)/.test(name)
  );
}

export interface Unrendered {
  readonly span: Span;
  readonly severity: Severity;
  /** Set in a file that is rendered, where the action was escaped or came out of a value. */
  readonly isEscaped: boolean;
}

/** Those of a state's own keys. State values and escaped chart values need more to be judged. */
export function unrenderedIn(context: RuleContext, visit: Visit): readonly Unrendered[] {
  return cached(byVisit, visit, () => findUnrendered(context, visit));
}

const byVisit = new WeakMap<Visit, readonly Unrendered[]>();

function findUnrendered(context: RuleContext, visit: Visit): Unrendered[] {
  const { parts, helmDefaults } = visit.state;
  const addsRepositories = !['skipDeps', 'skipRefresh'].some((key) =>
    readBool(helmDefaults.get(key)?.value),
  );
  const fatal = new Set<YamlNode | undefined>();
  for (const { url, oci } of addsRepositories ? visit.state.repositories : [])
    if (!oci && url?.value.startsWith('{{')) fatal.add(url.node);
  const found = parts.flatMap(({ rendered, text, documents }) =>
    (hasAction(text) ? documents : []).flatMap((document) => {
      const { settings, chartValues } = cached(byDocument, document, () => sortScalars(document));
      return [...settings, ...(rendered ? [] : chartValues)].map((node) => ({ node, rendered }));
    }),
  );
  for (const { release } of found.length > 0 ? context.deployed : []) {
    for (const item of release.lists.get('dependencies') ?? [])
      for (const node of childrenOf(item)) fatal.add(node);
  }
  return found.map(({ node, rendered }) => ({
    span: node.origin,
    severity: fatal.has(node) ? 'error' : 'warning',
    isEscaped: rendered !== undefined,
  }));
}

/** Whether a text stands in a key that the second pass or a hook renders, and so is not lost. */
export function isRenderedLater({ state }: Visit, text: string): boolean {
  const actions = actionsIn(text).map((action) => action.text);
  return state.parts
    .flatMap(({ documents }) => documents)
    .flatMap((document) => cached(byDocument, document, () => sortScalars(document)).rendered)
    .some((node) => actions.some((action) => node.text.includes(action)));
}

interface SortedScalars {
  /** In keys that helmfile reads itself, and in patches. */
  readonly settings: YamlScalar[];
  /** In inline `values` and in `set`, with an action that no chart can render. */
  readonly chartValues: YamlScalar[];
  readonly rendered: YamlScalar[];
}

const byDocument = new WeakMap<YamlNode, SortedScalars>();

const renderedKeys =
  /^(name|namespace|chart|version|labels|needs|postRendererArgs|hooks)$|Template$/;
const patchKeys = /^(jsonPatches|strategicMergePatches|transformers)$/;
/** Other rules report what comes of an action in these. */
const checkedKeys = /^(condition|inherit|defaultInherit|selectors|renderedvalues)$/;

function sortScalars(document: YamlNode): SortedScalars {
  const sorted: SortedScalars = { settings: [], chartValues: [], rendered: [] };
  const isForHelmfile = (text: string) => audienceOf(text) === 'helmfile';
  const isOurs = (text: string) => audienceOf(text) !== undefined;
  const isClosed = (text: string) => hasAction(text) && hasClosedAction(text);
  const entriesIn = (node: YamlNode | undefined) => (node?.kind === 'map' ? node.entries : []);

  const sortRelease = (key: string, value: YamlNode) => {
    for (const label of key === 'labels' ? entriesIn(value) : [])
      scalarsIn(label.key, isClosed, sorted.settings);
    if (renderedKeys.test(key)) scalarsIn(value, hasAction, sorted.rendered);
    else if (key === 'set' || key === 'setString')
      scalarsIn(value, isForHelmfile, sorted.chartValues);
    else if (key === 'values' || key === 'secrets') {
      for (const item of childrenOf(value)) {
        if (item.kind === 'map') scalarsIn(item, isForHelmfile, sorted.chartValues);
        else scalarsIn(item, hasAction, sorted.rendered);
      }
    } else if (patchKeys.test(key)) {
      for (const item of childrenOf(value))
        scalarsIn(item, item.kind === 'scalar' ? isClosed : isOurs, sorted.settings);
    } else if (!checkedKeys.test(key)) scalarsIn(value, isClosed, sorted.settings);
  };
  // Of `values`, only the paths are settings.
  const sortSettings = (node: YamlNode | undefined) => {
    if (node?.kind === 'scalar') scalarsIn(node, isClosed, sorted.settings);
    for (const { key, value } of entriesIn(node)) {
      if (key.text === 'postRendererArgs' || checkedKeys.test(key.text)) continue;
      const parts = key.text === 'values' ? childrenOf(value).filter(isScalar) : [value];
      for (const part of parts) scalarsIn(part, isClosed, sorted.settings);
    }
  };

  for (const { key, value } of entriesIn(document)) {
    if (key.text === 'releases' || key.text === 'templates') {
      for (const release of childrenOf(value))
        for (const entry of entriesIn(release)) sortRelease(entry.key.text, entry.value);
    } else if (key.text === 'hooks' || key.text === 'commonLabels')
      scalarsIn(value, hasAction, sorted.rendered);
    else if (key.text === 'environments' || key.text === 'helmfiles')
      childrenOf(value).forEach(sortSettings);
    else if (key.text === 'helmDefaults') sortSettings(value);
    else if (key.text === 'values') childrenOf(value).filter(isScalar).forEach(sortSettings);
    else if (!checkedKeys.test(key.text)) scalarsIn(value, isClosed, sorted.settings);
  }
  for (const { key } of entriesIn(entryOf(document, 'environments')?.value))
    scalarsIn(key, isClosed, sorted.settings);
  return sorted;
}

function isScalar({ kind }: YamlNode): boolean {
  return kind === 'scalar';
}

// The rule `unknown-key`, with its explanation, its example and its check.
import { isWithin, newestHelmfile } from '../../../../common/src/capabilities';
import { recordAt, type KeyPath, type SchemaFault } from '../../state/schema';
import { entryOf } from '../../yaml';
import { strayValuesAdvice } from '../analysis/stray-values';
import { spilledKeyNote } from '../analysis/templates';
import type { RuleContext } from '../core/context';
import { atFault, severityOf, type Rule } from '../core/rule';
import { didYouMean, nearest, quote } from '../core/wording';
import { correction } from '../fixes/edits';

export const unknownKey: Rule = {
  code: 'unknown-key',
  severity: 'error',
  summary: 'helmfile has no such key here, or not in your version.',
  explanation: `helmfile refuses every key that it does not know, and case matters. A key such as
\`x-defaults\` cannot hold anchors: put them under \`templates\`. A key that is newer than your
helmfile names the version that it needs. Where the version is not known, ${newestHelmfile} is
assumed. A helmfile newer than that may have keys that we do not know, so they get a warning.`,
  example: {
    'helmfile.yaml': `releases:
  - name: web
    chart: ./chart
    namespce: shop
`,
  },
  *check(context) {
    for (const [index, { fault, visit }] of context.faultsOf('schema').entries()) {
      const detail = fault.fault;
      if (detail.kind === 'unknown-key') {
        const subject = detail.entry.key.text;
        const stray = strayValuesAdvice(context, visit);
        // Every key of such a file has the same cause.
        if (stray && !context.isFirst(`stray values ${visit?.state.key}`)) continue;
        const isSearched = index < mostSearches;
        const parts = (isSearched && visit?.state.parts) || [];
        const cause = stray || spilledKeyNote(context, parts, detail.entry.key);
        const { advice = cause, fixes } = isSearched && !cause ? helpFor(context, detail) : {};
        const doubt = detail.fatal
          ? ''
          : ` in helmfile ${newestHelmfile}, though your newer one may know it`;
        const message = `${quote(subject)} is not a key of ${detail.record.label}${doubt}.${advice}`;
        yield { span: detail.origin, severity: severityOf(fault), message, subject, fixes };
      } else if (detail.kind === 'newer-key') {
        const own = context.load.options.helmfileVersion;
        yield {
          ...atFault(fault),
          message: `${quote(detail.entry.key.text)} needs helmfile ${detail.since} or later, and yours is ${own}. Upgrade helmfile, or remove the key.`,
        };
      }
    }
  },
};

/**
 * Only this many keys get a suggestion. A file with more unknown keys is not a state file with
 * typos.
 */
const mostSearches = 300;

type UnknownKey = Extract<SchemaFault, { kind: 'unknown-key' }>;

/** Where a key that slipped to the wrong level most likely belongs. */
const homes: readonly (readonly [KeyPath, string])[] = [
  [['releases', 0], 'on a release'],
  [['helmDefaults'], 'under `helmDefaults`'],
  [[], 'at the top level'],
  [['repositories', 0], 'on a repository'],
  [['hooks', 0], 'on a hook'],
  [['helmfiles', 0], 'on an item of `helmfiles`'],
];

/** By record, the words that other tools have for one of helmfile's keys. */
const synonyms: Record<string, Record<string, string>> = {
  inherit: {
    exclude: 'except',
    excludes: 'except',
    omit: 'except',
    without: 'except',
    name: 'template',
    from: 'template',
  },
  dependency: { name: 'chart', path: 'chart' },
  release: {
    dependsOn: 'needs',
    depends_on: 'needs',
    valuesFiles: 'values',
    valueFiles: 'values',
    extends: 'inherit',
    chartVersion: 'version',
  },
  hook: { event: 'events', cmd: 'command', arguments: 'args' },
  setEntry: { key: 'name' },
  subHelmfile: { file: 'path' },
  environment: { context: 'kubeContext' },
};

/** For the keys of `Chart.yaml` that a release's `dependencies` has no counterpart of. */
const dependencyAdvice: Record<string, string> = {
  repository: ' Declare it under `repositories`, and write `chart: repository/name`.',
  condition: ' To leave a dependency out, put it under an `if` in a `.gotmpl` state file.',
};

function helpFor(context: RuleContext, fault: UnknownKey) {
  const { entry, parent, record, origin } = fault;
  const name = entry.key.text;
  const version = context.load.options.helmfileVersion;
  const usable = [...record.keys].flatMap(([candidate, key]) =>
    !key.hidden && isWithin(version, key) ? [candidate] : [],
  );
  const synonym = new Map(Object.entries(synonyms[record.name] ?? {})).get(name);
  const home = homes.find(([path]) => recordAt(path)?.keys.has(name))?.[1];
  const close = nearest(name, usable);
  const isFar = home && Math.abs(name.length - (close?.length ?? 0)) > 1;
  const suggestion = synonym ?? (isFar ? undefined : close);
  let advice = didYouMean(suggestion);
  if (record.name === 'dependency' && name === 'name')
    advice = ' Write `chart`, with `repository/name` or a path.';
  else if (record.name === 'dependency' && Object.hasOwn(dependencyAdvice, name))
    advice = dependencyAdvice[name] ?? '';
  else if (/^(x-|[._])/.test(name) && record.name === 'state')
    advice = ' Put anchors under `templates`.';
  else if (!advice && home) advice = ` It belongs ${home}.`;
  else if (!advice && ['release', 'environment'].includes(record.name)) {
    advice = ' Values of your own go under `values`.';
  }
  const isFree = () => suggestion !== undefined && !entryOf(parent, suggestion);
  return {
    advice,
    fixes: () => [isFree() ? correction(context, origin, name, suggestion) : undefined],
  };
}

// The rule `invalid-repository`, with its explanation, its example and its check.
import {
  fieldOf,
  resolveFrom,
  unknownConditionOnItem,
  type Repository,
  type Visit,
  type Written,
} from '../../state';
import { readBool } from '../../state/schema';
import { hasAction } from '../../syntax';
import { certainlyLacks } from '../analysis/missing-values';
import { severityOfRefusal } from '../analysis/scalars';
import type { RuleContext } from '../core/context';
import type { Rule, RuleFinding } from '../core/rule';
import { didYouMean, nearest, quote } from '../core/wording';
import { correction } from '../fixes/edits';

export const invalidRepository: Rule = {
  code: 'invalid-repository',
  severity: 'error',
  summary: 'Helm cannot use a repository as it is declared.',
  explanation: `A repository's \`url\` starts with \`https://\`, \`http://\` or the scheme of a Helm plugin. That
of a registry has \`oci: true\`, and no scheme and no slash at its end. helmfile resolves no \`ref+\` in a
repository: call \`fetchSecretValue\` in a \`.gotmpl\` file. It adds every repository, used or not, but each
name only once in a run.

It is a warning where a run may get past it: under \`skipDeps\` or \`skipRefresh\`, for a registry that no
release uses, and for what a plugin or a script may supply.`,
  example: {
    'helmfile.yaml': `repositories:
  - name: acme
    url: oci://registry.invalid/charts
releases:
  - name: web
    chart: acme/web
`,
  },
  *check(context) {
    const added = new Map<string, { repository: Repository; visit: Visit }>();
    for (const visit of context.visits) {
      for (const repository of visit.state.repositories) {
        const { name, node } = repository;
        if (name?.unknown || unknownConditionOnItem(node) || !certainlyLacks(node, 'managed'))
          continue;
        const earlier = name && added.get(name.value);
        const isPassedOver = earlier !== undefined && earlier.visit !== visit;
        const mayPass = isPassedOver || !isReached(context, visit, repository);
        for (const finding of faultsOf(context, visit, repository))
          yield mayPass ? { ...finding, severity: 'warning' } : finding;
        if (earlier) yield* conflict(earlier.repository, repository, isPassedOver);
        else if (name) added.set(name.value, { repository, visit });
      }
    }
  },
};

/** Whether a sync hands its address to Helm. A registry's is needed only to pull a chart. */
function isReached(context: RuleContext, visit: Visit, { oci, name }: Repository): boolean {
  if (oci) {
    return context.deployed.some(
      (one) => one.visit === visit && one.release.chart.value.startsWith(`${name?.value}/`),
    );
  }
  const { helmDefaults } = visit.state;
  return !['skipDeps', 'skipRefresh'].some((key) => readBool(helmDefaults.get(key)?.value));
}

function* faultsOf(
  context: RuleContext,
  { state }: Visit,
  { node, name, url, oci }: Repository,
): Iterable<RuleFinding> {
  if (url && !oci && certainlyLacks(node, 'name')) {
    const message = 'This repository has no `name`, so helmfile cannot add it.';
    yield { span: url.origin, message };
  }
  if (name?.value.includes('/') && !oci) {
    const message = "Helm refuses a `/` in a repository's name. Choose one without.";
    yield { span: name.origin, severity: severityOfRefusal(context, name), message };
  }
  // `template-in-plain-yaml` and `unrendered-template` report an action.
  if (url?.value && !url.unknown && !hasAction(url.value)) {
    const fault = oci ? faultOfRegistry(context, url) : faultOfAddress(url);
    if (fault) yield { span: url.origin, severity: severityOfRefusal(context, url), ...fault };
  }
  for (const key of ['username', 'password']) {
    const written = fieldOf(node, key);
    if (!written?.value.startsWith('ref+')) continue;
    yield { span: written.origin, severity: 'warning', message: unresolved };
  }
  for (const key of ['caFile', 'certFile', 'keyFile']) {
    const path = fieldOf(node, key);
    // An absolute path is one of the machine that deploys.
    if (!path?.value || path.unknown || /^([/\\]|\w:)|\{\{/.test(path.value)) continue;
    const { files } = context.load.options;
    if (files.stat(resolveFrom(files, state.cwd, path.value)) !== 'missing') continue;
    yield {
      span: path.origin,
      severity: 'warning',
      message: `${quote(path.value)} does not exist. Helm cannot reach the repository unless something makes it first.`,
    };
  }
}

const unresolved =
  'helmfile resolves no `ref+` in a repository, so Helm gets this text as it is. In a `.gotmpl` file, write `{{ fetchSecretValue "ref+…" }}`.';

type AddressFault = Omit<RuleFinding, 'span'> | undefined;

/** No message quotes an address, since it may hold a login. */
function faultOfRegistry(context: RuleContext, { value, origin }: Written<string>): AddressFault {
  if (value.startsWith('ref+')) return { message: unresolved };
  const bare = value.replace(/^\w+:\/\//, '').replace(/\/+$/, '');
  if (bare === value) return undefined;
  return {
    message: value.includes('://')
      ? 'With `oci: true`, helmfile puts `oci://` before the address itself. Remove the scheme.'
      : "helmfile puts a `/` between a registry's address and the chart. Remove the one at the end.",
    fixes: () => [value.includes('@') ? undefined : correction(context, origin, value, bare)],
  };
}

function faultOfAddress({ value }: Written<string>): AddressFault {
  const scheme = /^([a-z][a-z\d+.-]*):\/\//i.exec(value)?.[1]?.toLowerCase();
  if (scheme?.startsWith('ref+')) return { message: unresolved };
  if (scheme === 'oci')
    return {
      message: 'Helm cannot add a registry as a repository. Remove `oci://`, and add `oci: true`.',
    };
  // A plugin may take an address such as `name:path`.
  if (!scheme && !/^(?!https?:|localhost:)[a-z][a-z\d+-]*:/i.test(value))
    return {
      message:
        'Helm needs an address that starts with `https://`. For a registry, add `oci: true`.',
    };
  if (scheme === 'http' || scheme === 'https') {
    if (!/\/index\.yaml$|\.tgz$/.test(value)) return undefined;
    return {
      severity: 'warning',
      message:
        'Helm adds `/index.yaml` to this address. End it at the folder that holds that file.',
    };
  }
  const meant = nearest(scheme ?? '', ['https', 'http'], 1);
  if (!scheme || (!meant && scheme !== 'file')) return undefined;
  return {
    severity: 'warning',
    message: `Helm cannot read ${quote(`${scheme}://`)} without a plugin.${didYouMean(meant) || ' For a local chart, give `chart` its path.'}`,
  };
}

function* conflict(
  earlier: Repository,
  { name, url, oci }: Repository,
  isPassedOver: boolean,
): Iterable<RuleFinding> {
  const addresses = [earlier.url, url].map((one) => one?.value.replace(/\/+$/, ''));
  // A registry's name means something only in its own file.
  if (!name || !url || !earlier.url || url.unknown || earlier.url.unknown || oci) return;
  if (addresses[0] === addresses[1] && !earlier.oci) return;
  yield {
    span: url.origin,
    severity: 'warning',
    message: isPassedOver
      ? `An earlier state file declares ${quote(name.value)} otherwise, and helmfile adds each name only once, so this address is not used. Choose another name.`
      : `${quote(name.value)} is declared twice, and Helm keeps one address for a name. Choose another name.`,
    related: [{ span: earlier.url.origin, message: 'The other address is here.' }],
  };
}

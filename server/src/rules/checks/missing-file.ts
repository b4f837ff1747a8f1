import { posix } from 'node:path';
import { localChart } from '../../state';
import type { PathRole, Release, Visit } from '../../state/model';
import type { Context, Sited } from '../context';
import { createFile, similarPath } from '../fixes/paths';
import { correction } from '../fixes/tokens';
import { firesOn } from '../hooks';
import type { Finding, Rule } from '../rule';
import { severityOf } from '../severity';
import { didYouMean, quote } from '../wording';

export const missingFile: Rule = {
  code: 'missing-file',
  severity: 'error',
  summary: 'A values file, a secret, a base, a sub-helmfile or a local chart does not exist.',
  explanation: `Paths start from the state file's folder, also those written in a base. With
\`missingFileHandler: Warn\` this is a warning, and with \`Info\` or \`Debug\` nothing; an environment's
\`values\` heed only that environment's own handler. It is a warning too where a hook may create the
file. A release that is disabled or has \`installed: false\` is not checked.`,
  example: {
    'helmfile.yaml': `releases:
  - name: web
    chart: ./chart
    values:
      - values/{{ .Release.Name }}.yaml
`,
  },
  *check(context) {
    for (const sited of context.faultsOf('missing-file')) {
      const handler = sited.fault.handler?.value;
      if (sited.fault.stops !== 'nothing' || (handler !== 'Info' && handler !== 'Debug')) {
        yield missingReference(context, sited);
      }
    }
    yield* missingCharts(context);
    for (const { fault, visit, release } of context.faultsOf('template')) {
      if (fault.fault.kind !== 'missing-file') continue;
      const { path, message } = fault.fault;
      const finding = { span: fault.origin, severity: severityOf(fault), subject: path, message };
      yield allowForHooks(finding, path, visit, release);
    }
    for (const { fault } of context.faultsOf('unreadable-file')) {
      if (
        fault.problem === 'too-large' ||
        fault.problem === 'special' ||
        fault.problem === 'hidden'
      )
        continue;
      const subject = context.nameOf(fault.file);
      const message = `${quote(subject)} ${PROBLEMS[fault.problem]}`;
      yield { span: fault.origin, severity: severityOf(fault), subject, message };
    }
  },
};

const PROBLEMS = {
  missing: 'does not exist.',
  folder: 'is a folder, where helmfile needs a file.',
  unreadable: 'cannot be read. Check its permissions, and any symbolic link on the way to it.',
};

const NOUNS: Partial<Record<PathRole, string>> = {
  base: 'base',
  helmfile: 'state file',
  'environment-secrets': 'secrets file',
  'release-secrets': 'secrets file',
};

function missingReference(
  context: Context,
  { fault, visit, release }: Sited<'missing-file'>,
): Finding {
  const { reference, handler, origin } = fault;
  const { role, path, target } = reference;
  const noun = NOUNS[role] ?? 'values file';
  const subject = context.nameOf(target);
  const isGlob = /[*?[]/.test(path.value);
  const suggestion = isGlob ? undefined : similarPath(context, path.value, target);
  let message = isGlob
    ? `No ${noun} matches ${quote(subject)}.`
    : `The ${noun} ${quote(subject)} does not exist.`;
  if (isGlob && role === 'base')
    message = `The base ${quote(subject)} does not exist: \`bases\` takes no globs.`;
  else if (path.value.includes('**')) message += ' `**` does not reach into subfolders.';
  else if (suggestion) message += didYouMean(suggestion);
  else if (visit && posix.dirname(origin.file) !== visit.state.folder) {
    message += ` Paths in a base start from the folder of ${quote(context.nameOf(visit.state.file))}.`;
  }
  if (handler?.value && handler.value !== 'Error') {
    message +=
      fault.stops === 'nothing'
        ? ' helmfile goes on without it.'
        : ` \`missingFileHandler\` ${quote(handler.value)} does not excuse it.`;
  }
  const finding = {
    span: origin,
    severity: severityOf(fault),
    subject,
    message,
    fixes: () => [
      correction(context, origin, path.value, suggestion),
      isGlob ? undefined : createFile(context, reference, visit),
    ],
  };
  return allowForHooks(finding, target, visit, release);
}

function* missingCharts(context: Context): Iterable<Finding> {
  for (const { release, visit } of context.deployed) {
    const chart = localChart(context.load, visit.state, release);
    if (chart?.exists !== false) continue;
    const { origin = release.declaration, value } = release.chart;
    const subject = context.nameOf(chart.folder);
    const suggestion = similarPath(context, value, chart.folder);
    const hint = value.includes('/')
      ? ''
      : ' A chart from a repository is written `repository/chart`.';
    const finding = {
      span: origin,
      subject,
      message: `The local chart ${quote(subject)} does not exist.${didYouMean(suggestion) || hint}`,
      fixes: () => [correction(context, origin, value, suggestion)],
    };
    yield allowForHooks(finding, chart.folder, visit, release);
  }
}

/** What is read after loading may be the work of a hook that fires before then. */
function allowForHooks(finding: Finding, path: string, visit?: Visit, release?: Release): Finding {
  if (!visit || !release || finding.severity === 'warning') return finding;
  const name = posix.basename(path);
  const { hooks, releases } = visit.state;
  const maker =
    hooks.find((hook) => firesOn(hook, ['prepare'])) ??
    release.hooks.find((hook) => firesOn(hook, ['prepare', 'preapply', 'presync'])) ??
    releases
      .flatMap((other) => other.hooks)
      .find(({ args }) => args.some(({ value }) => value.includes(name)));
  if (!maker) return finding;
  return {
    ...finding,
    severity: 'warning',
    message: `${finding.message} helmfile fails unless a hook creates it.`,
    related: [{ span: (maker.command ?? maker.node).origin, message: 'This hook runs first.' }],
  };
}

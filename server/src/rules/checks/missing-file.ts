// The rule `missing-file`, with its explanation, its example and its check.
import { posix } from 'node:path';
import {
  isGlob,
  missingFileHandlerOf,
  resolveFrom,
  unknownConditionOnItem,
  type FileProblem,
  type PathRole,
} from '../../state';
import { readString } from '../../state/schema';
import { hasAction } from '../../syntax';
import { unknownInText } from '../../template';
import { folderOf } from '../../text/paths';
import { allowForHooks } from '../analysis/hooks';
import { addressAsPath, searchedFolderNote } from '../analysis/missing-paths';
import { isUnrenderedPath } from '../analysis/templates';
import { sourceOf, type FaultOf, type FaultWithOwner, type RuleContext } from '../core/context';
import { atFault, severityOf, type Rule, type RuleFinding } from '../core/rule';
import { didYouMean, quote } from '../core/wording';
import { createFile, pathCorrection, similarPath } from '../fixes/paths';

export const missingFile: Rule = {
  code: 'missing-file',
  severity: 'error',
  summary: 'A values file, a secret, a base, a sub-helmfile or a local chart does not exist.',
  explanation: `Paths start from the state file's folder, also those written in a base. With
\`missingFileHandler: Info\` or \`Debug\` nothing is reported; with \`Warn\`, a fixed path is a warning
and a templated one is taken as optional. An environment's \`values\` heed only that environment's own
handler. It is a warning too where a hook may create the file, and for a patch or the \`file\` of a
\`set\` item, which only a sync reads and scripts often generate. A release that is disabled or has \`installed: false\` is not checked.`,
  example: {
    'helmfile.yaml': `releases:
  - name: web
    chart: ./chart
    values:
      - values/{{ .Release.Name }}.yaml
`,
  },
  *check(context) {
    for (const owned of context.faultsOf('missing-file')) {
      if (isOptional(context, owned.fault) || isUnrenderedPath(owned)) continue;
      yield missingReference(context, owned);
    }
    yield* missingCharts(context);
    yield* missingPatches(context);
    for (const { fault, visit, release } of context.faultsOf('template')) {
      if (fault.fault.kind !== 'missing-file') continue;
      const { path } = fault.fault;
      const message = fault.fault.message + searchedFolderNote(context, fault, visit);
      const finding = { ...atFault(fault), subject: path, message };
      yield allowForHooks(finding, path, visit, release);
    }
    for (const { fault } of context.faultsOf('unreadable-file')) {
      const problem = problems[fault.problem];
      if (!problem) continue;
      const subject = context.nameOf(fault.file);
      const message = `${quote(subject)} ${problem}`;
      yield { ...atFault(fault), subject, message };
    }
  },
};

const problems: Partial<Record<FileProblem['problem'], string>> = {
  missing: 'does not exist.',
  folder: 'is a folder, where helmfile needs a file.',
  unreadable: 'cannot be read. Check its permissions.',
};

const unlessGenerated = ' A sync fails unless something makes it first.';

const nouns: Partial<Record<PathRole, string>> = {
  base: 'base',
  'set-file': 'file',
  helmfile: 'state file',
  'environment-secrets': 'secrets file',
  'release-secrets': 'secrets file',
};

/**
 * Whether a missing file goes unreported. Under `Warn`, a path that is made for each release or
 * environment is meant to exist for only some of them.
 */
function isOptional(
  context: RuleContext,
  { stops, handler, reference }: FaultOf<'missing-file'>,
): boolean {
  if (stops !== 'nothing') return false;
  if (handler?.value === 'Warn') return hasAction(sourceOf(context, reference.path.origin));
  return handler?.value === 'Info' || handler?.value === 'Debug';
}

function missingReference(
  context: RuleContext,
  { fault, visit, release }: FaultWithOwner<'missing-file'>,
): RuleFinding {
  const { reference, handler, origin } = fault;
  const { role, path, target } = reference;
  const asAddress = addressAsPath(reference);
  if (asAddress) return { ...atFault(fault), message: asAddress };
  const noun = nouns[role] ?? 'values file';
  const subject = context.nameOf(target);
  const isPattern = isGlob(path.value);
  const suggestion = similarPath(context, path.value, target);
  let message = isPattern
    ? `No ${noun} matches ${quote(subject)}.`
    : `The ${noun} ${quote(subject)} does not exist.`;
  if (isPattern && role === 'base')
    message = `The base ${quote(subject)} does not exist: \`bases\` takes no globs.`;
  else if (path.value.includes('**')) message += ' `**` does not reach into subfolders.';
  else if (suggestion) message += adviceFor(path.value, suggestion);
  else if (visit && folderOf(origin.file) !== visit.state.folder) {
    message += ` Paths in a base start from the folder of ${quote(context.nameOf(visit.state.file))}.`;
  }
  if (handler?.value && handler.value !== 'Error') {
    message +=
      fault.stops === 'nothing'
        ? ' helmfile goes on without it.'
        : ` \`missingFileHandler\` ${quote(handler.value)} does not excuse it.`;
  }
  if (role === 'set-file') message += unlessGenerated;
  // An empty file in place of a misspelt base or environment, or in a misspelt folder, would only
  // move the fault.
  const isSlip = suggestion !== undefined && (!release || !isBeside(path.value, suggestion));
  const finding = {
    span: origin,
    severity: role === 'set-file' ? 'warning' : severityOf(fault),
    subject,
    message,
    fixes: () => [
      pathCorrection(context, path, suggestion),
      isPattern || isSlip ? undefined : createFile(context, reference, visit),
    ],
  };
  return allowForHooks(finding, target, visit, release);
}

/** Whether two written paths differ only in the name of the file. */
function isBeside(written: string, other: string): boolean {
  return !written.includes('\\') && posix.dirname(written) === posix.dirname(other);
}

function adviceFor(written: string, suggestion: string): string {
  let cause = '';
  if (written.includes('\\')) cause = ' A backslash separates folders only on Windows.';
  else if (written.toLowerCase() === suggestion.toLowerCase()) cause = ' Letter case matters here.';
  return cause + didYouMean(suggestion);
}

function* missingCharts(context: RuleContext): Iterable<RuleFinding> {
  for (const inState of context.deployed) {
    const { release, visit } = inState;
    const chart = context.localChartOf(inState);
    // Helm is given `chartPath` in place of the chart.
    if (chart?.exists !== false || release.fields.has('chartPath')) continue;
    const { origin = release.declaration, value } = release.chart;
    const subject = context.nameOf(chart.folder);
    const suggestion = similarPath(context, value, chart.folder);
    const hint = value.includes('/')
      ? ''
      : ' A chart from a repository is written `repository/chart`.';
    const finding = {
      span: origin,
      subject,
      message: `The local chart ${quote(subject)} does not exist.${suggestion ? adviceFor(value, suggestion) : hint}`,
      fixes: () => [pathCorrection(context, { origin, value }, suggestion)],
    };
    yield allowForHooks(finding, chart.folder, visit, release);
  }
}

function* missingPatches(context: RuleContext): Iterable<RuleFinding> {
  for (const { release, visit } of context.deployed) {
    for (const key of ['jsonPatches', 'strategicMergePatches', 'transformers']) {
      for (const item of release.lists.get(key) ?? []) {
        const handler = missingFileHandlerOf(visit.state, release);
        const path = readString(item);
        if (!path || /[*?[{:]/.test(path) || unknownInText(path) || unknownConditionOnItem(item))
          continue;
        const target = resolveFrom(context.load.options.files, visit.state.folder, path);
        const isRequired = !handler || readString(handler.value) === 'Error';
        if (!isRequired || context.load.options.files.stat(target) !== 'missing') continue;
        const subject = context.nameOf(target);
        const message = `The patch file ${quote(subject)} does not exist.${unlessGenerated}`;
        yield { span: item.origin, severity: 'warning', subject, message };
      }
    }
  }
}

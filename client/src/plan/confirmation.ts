// The text of the dialog in which the user confirms a plan.
import { inParagraphs, listed } from '../../../common/src/wording';
import type { ClusterRef } from '../cluster/model/types';
import { ignoredVariables } from '../programs/command';
import { describeRecord } from './model/observe';
import { changesOf, nameOf, type Plan, type Step, type Subject } from './model/plan';
import type { PreparedPlan } from './prepare';
import { verbs } from './titles';

interface Confirmation {
  question: string;
  /** Plain text, in paragraphs. */
  detail: string;
  /** The title of the button that goes ahead. */
  accept: string;
  /** Some releases or warnings did not fit. */
  shortened: boolean;
}

/** More lines or names than these would push a dialog's buttons off the screen. */
const linesShown = 12;
const namesShown = 60;

const changedWarning =
  'The cluster, a file or a release has changed since you confirmed, so nothing was started. This is the new plan.';

/**
 * Everything that the user agrees to. `again` says that an earlier plan for the same request went
 * out of date. With `whole`, no list is shortened.
 */
export function confirmationOf(
  { plan, programs, warnings: found }: PreparedPlan,
  context: { file: string; again?: boolean; whole?: boolean },
): Confirmation {
  const { intent, subjects, dependents, notes } = plan;
  const { file, again = false, whole = false } = context;
  const warnings = again ? [changedWarning, ...found] : found;
  const accept = verbs[intent.operation].title;
  const [only, another] = subjects;
  const what = only && !another ? only.target.name : `${subjects.length} releases`;
  const contexts = contextLines(subjects.map(({ target }) => target));
  const facts = [
    `Environment: ${intent.environment} (${file})`,
    ...contexts,
    `Concurrency: ${describeLimit(intent.options.concurrency)}`,
    ...optionsOf(plan),
  ];
  const ignored = ignoredVariables(programs).map(
    (name) => `${name} is set in the environment. This run does not get it.`,
  );
  const [unknown] = subjects.flatMap(({ seen }) => seen.problem ?? []);
  const stranded = listed(dependents.map(nameOf), whole ? Infinity : linesShown);
  const cautions = [
    ...(whole ? warnings : warnings.slice(0, linesShown)),
    ...(whole || warnings.length <= linesShown ? [] : ['Show Plan lists more warnings.']),
    ...(stranded ? [`Still installed, and in need of what is removed: ${stranded}.`] : []),
    ...(unknown
      ? [`The cluster could not be read, so the result may not be checked. ${unknown}`]
      : []),
  ];
  const paragraphs = [
    facts,
    ...sectionsOf(plan, whole, contexts.length > 1),
    cautions.map((caution) => `⚠ ${caution}`),
    [...notes, ...ignored],
  ];
  return {
    question: `${accept} ${what} in ${intent.environment}?`,
    detail: inParagraphs(paragraphs),
    accept,
    shortened:
      subjects.length > linesShown || Math.max(dependents.length, warnings.length) > linesShown,
  };
}

/** One line for each cluster, with the address that its context names. */
export function contextLines(clusters: ClusterRef[]): string[] {
  return [...new Set(clusters.map(({ context, server }) => `Context: ${context} (${server})`))];
}

export function describeLimit(limit: number): string {
  return limit === 0 ? 'no limit' : limit === 1 ? '1 (one at a time)' : `${limit} at a time`;
}

function sectionsOf(plan: Plan, whole: boolean, manyContexts: boolean): string[][] {
  const { operation } = plan.intent;
  const name = (one: Subject) => nameOf(one) + (manyContexts ? ` in ${one.target.context}` : '');
  const line = (subject: Subject) => {
    const own = plan.steps.filter(({ changes }) =>
      changes.some((one) => one.subject.id === subject.id),
    );
    const spelt = operation === 'recover' || operation === 'rollback';
    const moves = spelt ? ` → ${own.map(describeStep).join(', then ')}` : '';
    return `• ${name(subject)}: ${describeRecord(subject.seen)}${moves}`;
  };
  const section = (heading: string, subjects: Subject[]) => {
    if (subjects.length === 0) return [];
    const brief = !whole && subjects.length > linesShown;
    return [heading, ...(brief ? [listed(subjects.map(name), namesShown)] : subjects.map(line))];
  };
  if (operation === 'recover' || operation === 'rollback')
    return [section('Releases:', plan.subjects)];
  const removed = changesOf(plan).filter(({ goal }) => goal !== 'deployed');
  const installed = changesOf(plan).filter(({ goal }) => goal === 'deployed');
  return [
    section(
      'Install or upgrade:',
      installed.map(({ subject }) => subject),
    ),
    section(
      operation === 'sync' ? 'Uninstall (installed: false):' : 'Uninstall:',
      removed.map(({ subject }) => subject),
    ),
  ];
}

function describeStep({ action, changes }: Step): string {
  switch (action.kind) {
    case 'mark-failed':
      return 'mark failed';
    case 'forget':
      return 'delete its records, and nothing else';
    case 'helmfile':
      return action.verb === 'sync' ? 'sync' : 'uninstall';
    case 'helm':
      if (action.verb === 'rollback') return `roll back to revision ${action.revision}`;
      if (changes[0]?.goal === 'forgotten') return 'purge its history';
      return action.hooks ? 'uninstall' : 'uninstall without hooks';
  }
}

function optionsOf({ intent }: Plan): string[] {
  const { operation, options } = intent;
  const { includeNeeds, wait, timeout, cascade, skipDeps, args } = options;
  const installs = operation !== 'destroy' && operation !== 'uninstall';
  const extra = operation === 'sync' || operation === 'destroy' ? args[operation] : [];
  const chosen = [
    operation === 'sync' && includeNeeds && 'include needs',
    installs && wait && 'wait',
    installs && timeout > 0 && `timeout ${timeout}s`,
    cascade && `cascade ${cascade}`,
    installs && skipDeps && 'skip dependency updates',
    // Their values may be secret.
    ...extra.flatMap((argument) => /^--[\w-]+/.exec(argument)?.[0] ?? []),
  ].filter(Boolean);
  return chosen.length > 0 ? [`Options: ${chosen.join(', ')}`] : [];
}

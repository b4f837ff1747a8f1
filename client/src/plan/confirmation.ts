// The text of the dialog in which the user confirms a plan.
import { groupBy } from '../../../common/src/collections';
import { counted, inParagraphs, listed } from '../../../common/src/wording';
import type { ClusterRef } from '../cluster/model/types';
import { ignoredVariables } from '../programs/command';
import { describeRecord } from './model/observe';
import {
  changesOf,
  isRemoval,
  isSyncing,
  nameOf,
  type Change,
  type Plan,
  type Step,
  type Subject,
} from './model/plan';
import type { PreparedPlan } from './prepare';
import { verbs } from './titles';
import { orphanCautions } from './wording/cautions';
import { hookSections, type HookSection } from './wording/hooks';
import { lockUpdateLines } from './wording/locks';
import { versionNote } from './wording/versions';

interface Confirmation {
  question: string;
  /** Plain text, in paragraphs. */
  detail: string;
  /** The title of the button that goes ahead. */
  accept: string;
  /** Some releases, hooks or warnings did not fit. */
  shortened: boolean;
}

/** More lines or names than these would push a dialog's buttons off the screen. */
const linesShown = 12;
const namesShown = 60;
/** The limit for the lists that follow the releases: hooks, and the versions of a long list. */
const extrasShown = 6;

const changedWarning =
  'The cluster, a file or a release has changed since you confirmed. This is the new plan for what has not been done.';

/**
 * Everything that the user agrees to. `again` says that an earlier plan for the same request went
 * out of date. With `whole`, no list is shortened.
 */
export function confirmationOf(
  prepared: PreparedPlan,
  context: { file: string; again?: boolean; whole?: boolean },
): Confirmation {
  const { plan, programs, warnings: found } = prepared;
  const { intent, subjects, dependents, notes } = plan;
  const { file, again = false, whole = false } = context;
  const warnings = again ? [changedWarning, ...found] : found;
  const accept = verbs[intent.operation].title;
  const [only, another] = subjects;
  const isLockUpdate = intent.operation === 'deps';
  const chosen = only && !another ? only.target.name : `${subjects.length} releases`;
  const what = isLockUpdate ? `of ${file}` : chosen;
  const { resolved } = plan.deployment;
  const [overruled] = resolved?.overruled ?? [];
  const contexts = contextLines(subjects.map(({ target }) => target));
  const facts = [
    `Environment: ${intent.environment} (${file})`,
    ...contexts,
    ...(isLockUpdate
      ? []
      : [`Concurrency: ${describeLimit(intent.options.concurrency)}`, ...optionsOf(plan)]),
    ...(resolved ? ['Planned from helmfile’s own answer.'] : []),
  ];
  const ignored = ignoredVariables(programs).map(
    (name) => `${name} is set in the environment. This run does not get it.`,
  );
  const [unknown] = subjects.flatMap(({ seen }) => seen.problem ?? []);
  const stranded = listed(dependents.map(nameOf), whole ? Infinity : linesShown);
  const cautions = [
    ...(overruled
      ? [`helmfile loads this state, though the extension found: ${overruled.message}`]
      : []),
    ...(whole ? warnings : warnings.slice(0, linesShown)),
    ...(whole || warnings.length <= linesShown ? [] : ['Show Plan lists more warnings.']),
    ...orphanCautions(plan, whole ? Infinity : linesShown),
    ...(stranded ? [`Still installed, and in need of what is removed: ${stranded}.`] : []),
    ...(unknown
      ? [`The cluster could not be read, so the result may not be checked. ${unknown}`]
      : []),
  ];
  const hooks = hookSections(plan);
  const allHooks = hookParagraphs(hooks, Infinity);
  const someHooks = whole ? allHooks : hookParagraphs(hooks, extrasShown);
  const paragraphs = [
    facts,
    ...(isLockUpdate ? lockUpdateLines(plan) : sectionsOf(prepared, whole, contexts.length > 1)),
    cautions.map((caution) => `⚠ ${caution}`),
    ...someHooks,
    [...notes, ...ignored],
  ];
  return {
    question: `${accept} ${what} in ${intent.environment}?`,
    detail: inParagraphs(paragraphs),
    accept,
    shortened:
      Math.max(subjects.length, dependents.length, warnings.length) > linesShown ||
      inParagraphs(someHooks) !== inParagraphs(allHooks),
  };
}

/** Whether the plan does something that the dialog of a remedy has not told. */
export function bringsNews({ plan, warnings }: PreparedPlan): boolean {
  const news = [warnings, plan.dependents, hookSections(plan), orphanCautions(plan, 1)];
  return news.some(({ length }) => length > 0);
}

/** One line for each cluster, with the address that its context names. */
export function contextLines(clusters: ClusterRef[]): string[] {
  return [...new Set(clusters.map(({ context, server }) => `Context: ${context} (${server})`))];
}

export function describeLimit(limit: number): string {
  return limit === 0 ? 'no limit' : limit === 1 ? '1 (one at a time)' : `${limit} at a time`;
}

function hookParagraphs(sections: HookSection[], most: number): string[][] {
  // Every context keeps its heading and a hook, however many there are.
  const each = Math.max(1, Math.floor(most / sections.length));
  return sections.map(({ heading, hooks }) => {
    const lines = hooks.map(({ title, owners }) => `• ${title}: ${listed(owners, most)}`);
    return [heading, ...firstLines(lines, each, 'hook')];
  });
}

function firstLines(lines: string[], most: number, what: string): string[] {
  if (lines.length <= most) return lines;
  return [
    ...lines.slice(0, most),
    `Show Plan lists ${counted(lines.length - most, `more ${what}`)}.`,
  ];
}

function sectionsOf(
  { plan, versions }: PreparedPlan,
  whole: boolean,
  manyContexts: boolean,
): string[][] {
  const { operation } = plan.intent;
  const name = (one: Subject) => nameOf(one) + (manyContexts ? ` in ${one.target.context}` : '');
  const stepsOf = ({ id }: Subject) =>
    plan.steps.filter(({ changes }) => changes.some(({ subject }) => subject.id === id));
  const versionOf = (one: Subject) => versionNote(one, stepsOf(one).at(-1), versions?.[one.id]);
  const line = (subject: Subject) => {
    const spelt = operation === 'recover' || operation === 'rollback';
    const moves = spelt ? ` → ${stepsOf(subject).map(describeStep).join(', then ')}` : '';
    const { text } = versionOf(subject);
    return `• ${name(subject)}: ${describeRecord(subject.seen)}${moves}${text && `, chart ${text}`}`;
  };
  // A list that is cut down to names still tells which versions change.
  const briefly = (subjects: Subject[]) => {
    const changing = subjects.filter((one) => versionOf(one).isNews);
    const lines = [...groupBy(changing, (one) => versionOf(one).text)].map(
      ([text, same]) => `• Chart ${text}: ${listed(same.map(name), extrasShown)}`,
    );
    return [listed(subjects.map(name), namesShown), ...firstLines(lines, extrasShown, 'version')];
  };
  const section = (heading: string, subjects: Subject[]) => {
    if (subjects.length === 0) return [];
    const brief = !whole && subjects.length > linesShown;
    return [heading, ...(brief ? briefly(subjects) : subjects.map(line))];
  };
  if (operation === 'recover' || operation === 'rollback')
    return [section('Releases:', plan.subjects)];
  const where = (test: (change: Change) => boolean) =>
    changesOf(plan)
      .filter(test)
      .map(({ subject }) => subject);
  return [
    section(
      operation === 'apply' ? 'Install, or upgrade if it differs:' : 'Install or upgrade:',
      where(({ goal }) => goal === 'deployed'),
    ),
    section(
      'Run the tests of:',
      where(({ goal }) => goal === 'tested'),
    ),
    section(
      isSyncing(operation) ? 'Uninstall (installed: false):' : 'Uninstall:',
      where(({ goal }) => isRemoval(goal)),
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
  const isTest = operation === 'test';
  const extra = isSyncing(operation) ? args.sync : operation === 'destroy' ? args.destroy : [];
  const chosen = [
    isSyncing(operation) && includeNeeds && 'include needs',
    installs && !isTest && wait && 'wait',
    installs && timeout > 0 && `timeout ${timeout}s`,
    !isTest && cascade && `cascade ${cascade}`,
    installs && skipDeps && 'skip dependency updates',
    // Their values may be secret.
    ...extra.flatMap((argument) => /^--[\w-]+/.exec(argument)?.[0] ?? []),
  ].filter(Boolean);
  return chosen.length > 0 ? [`Options: ${chosen.join(', ')}`] : [];
}

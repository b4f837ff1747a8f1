// Builds the tree's rows from plain data. A parent's appearance never depends on its children's
// status, because the editor redraws a changed row together with everything under it.
import { dirname, relative } from 'node:path';
import type { Release } from '../../../../common/src/protocol';
import { counted } from '../../../../common/src/wording';
import { targetKey, type InstalledChart, type Target } from '../../cluster/model/types';
import { hasUnknowns, type LoadedEntry } from '../../session/deployments';
import type { Grouping } from '../../session/stored-state';
import type {
  ReleaseNode,
  ReleaseRow,
  RowNote,
  UndeclaredNode,
  UndeclaredRow,
} from '../../ui/tree/nodes';
import type { Row, RowAppearance } from '../../ui/tree/rows';
import { withQuotes } from '../quoted';
import { roomInHeading, shortLabels, type Labels } from '../short-names';
import { groupRows } from './grouping';
import { emptyNotice, loadNotices } from './notices';
import { needsAttention, releaseAppearance, type RowContext } from './release-appearance';
import { distinctionsAmong, type Distinction } from './siblings';

interface EntryInput {
  entry: LoadedEntry;
  name: string;
  /** The releases that the selector filter lets through. */
  rows: ReleaseRow[];
  undeclared: UndeclaredRow[];
  /** Files that might declare the `undeclared`, but could not be loaded in full. */
  incompleteLoads: string[];
}

interface TreeInput {
  entries: EntryInput[];
  /** Releases that left objects behind, and have no row under any entry file. */
  removed: UndeclaredRow[];
  /** For the names of releases, which may look alike across groups too. */
  labelOf: Labels;
  grouping: Grouping;
  bySelector: boolean;
  onlyAttention: boolean;
  notesOf(row: ReleaseRow | UndeclaredRow): RowNote[];
  lacksHealth(row: ReleaseRow): boolean;
  /** Reads a record's payload the first time, so it is asked only for rows on display. */
  chartOf(target: Target): InstalledChart | undefined;
  newerOf(row: ReleaseRow): string | undefined;
  /** Also reads records, and so is asked only for rows on display. */
  failureOf(row: ReleaseRow | UndeclaredRow): string | undefined;
  isOnDisplay(parentId: string): boolean;
  hasDetails(node: ReleaseNode | UndeclaredNode): boolean;
}

/** With more entry files than this, they start collapsed. */
const mostExpanded = 5;

export function buildRows(input: TreeInput): Row[] {
  const labelOf = shortLabels(
    input.entries.map(({ name }) => name),
    roomInHeading,
  );
  const entries = input.entries.map((entry) => entryRow(entry, labelOf(entry.name), input));
  return [...entries, ...removedRows(input)];
}

function entryRow(source: EntryInput, label: string, input: TreeInput): Row {
  const { latest, shown: deployment } = source.entry;
  const id = `entry\n${deployment.entry}`;
  const outdated = latest !== deployment;
  const rows = input.onlyAttention
    ? source.rows.filter((row) =>
        needsAttention(row, contextOf({ kind: 'release', ...row }, true, outdated, input)),
      )
    : source.rows;

  const children = [
    ...loadNotices(id, latest),
    ...releaseRows(id, rows, outdated, input),
    ...undeclaredRows(id, source, input),
  ];
  if (children.length === 0) children.push(whyEmpty(id, source, input));

  const filtered = input.bySelector || input.onlyAttention;
  const [failure] = latest.failures;
  const why = failure ? `\n\nhelmfile would fail: ${withQuotes(failure.message)}` : '';
  const state = [deployment.environment, ...(outdated ? ['stale'] : [])];
  return {
    id,
    node: { kind: 'entry', deployment, releases: rows.map(({ release }) => release), filtered },
    appearance: {
      label,
      description: state.join(' · '),
      icon: 'layers',
      mark: failure ? 'error' : undefined,
      tooltip: `${deployment.entry}\nEnvironment: ${deployment.environment}${why}`,
      accessibleName: `${source.name}, environment ${state.join(', ')}`,
      contextValue: hasUnknowns(latest) ? 'entry unresolved' : 'entry',
      expansion: input.entries.length > mostExpanded ? 'collapsed' : 'expanded',
    },
    children,
  };
}

function releaseRows(entryId: string, rows: ReleaseRow[], outdated: boolean, input: TreeInput) {
  const under = (parentId: string, members: ReleaseRow[], heading?: string) => {
    const distinctionOf = distinctionsAmong(members, input.labelOf, heading);
    const onDisplay = input.isOnDisplay(entryId) && input.isOnDisplay(parentId);
    return members.map((row): Row => {
      const node = { kind: 'release', ...row } as const;
      const appearance = appearanceOf(
        node,
        contextOf(node, onDisplay, outdated, input, distinctionOf(row)),
      );
      return {
        id: `${parentId}\nrelease\n${row.release.key}`,
        node,
        appearance,
        children: [],
      };
    });
  };
  const [first] = rows;
  if (!first) return [];
  const { deployment } = first;
  const groups = groupRows(rows, input.grouping, (file) =>
    relative(dirname(deployment.entry), file).replaceAll('\\', '/'),
  );
  if (!groups) return under(entryId, rows);

  const labelOf = shortLabels(
    groups.map(({ label }) => label),
    roomInHeading,
  );
  return groups.map(({ key, label, icon, rows: members }): Row => {
    const id = `${entryId}\n${input.grouping.by}\n${key}`;
    return {
      id,
      node: { kind: 'group', deployment, releases: members.map(({ release }) => release) },
      appearance: {
        label: labelOf(label),
        tooltip: label,
        description: String(members.length),
        icon,
        accessibleName: `${label}, ${counted(members.length, 'release')}`,
        contextValue: 'group',
        expansion: 'expanded',
      },
      children: under(id, members, label),
    };
  });
}

const appearances = new WeakMap<Release, { inputs: string; appearance: RowAppearance }>();

/** An event mostly concerns one release of many, so the others keep what was made for them. */
function appearanceOf(node: ReleaseNode, context: RowContext): RowAppearance {
  const inputs = JSON.stringify([node.status, node.target, context]);
  let known = appearances.get(node.release);
  if (known?.inputs !== inputs) {
    known = { inputs, appearance: releaseAppearance(node, context) };
    appearances.set(node.release, known);
  }
  return known.appearance;
}

function undeclaredRows(entryId: string, source: EntryInput, input: TreeInput): Row[] {
  const { undeclared, incompleteLoads } = source;
  if (undeclared.length === 0) return [];
  const id = `${entryId}\nundeclared`;
  const onDisplay = input.isOnDisplay(entryId) && input.isOnDisplay(id);
  const caveat =
    incompleteLoads.length === 0
      ? ''
      : `\n\nThese could not be loaded in full, and may declare them:\n${incompleteLoads.join('\n')}`;
  const distinctionOf = distinctionsAmong(undeclared, input.labelOf);
  const targets = undeclared.map(({ target }) => target);
  return [
    {
      id,
      node: { kind: 'undeclaredGroup', deployment: source.entry.shown, targets },
      appearance: {
        label: 'Not declared',
        description: `${undeclared.length}${caveat && ' · not certain'}`,
        icon: 'search-fuzzy',
        tooltip: `In this state’s namespaces, but in no entry file or environment here.${caveat}`,
        accessibleName: `Not declared, ${counted(undeclared.length, 'release')}`,
        contextValue: 'undeclaredGroup',
        expansion: undeclared.length > 10 ? 'collapsed' : 'expanded',
      },
      children: undeclared.map((row): Row => {
        const node = { kind: 'undeclared', ...row } as const;
        const appearance = releaseAppearance(
          node,
          contextOf(node, onDisplay, false, input, distinctionOf(row)),
        );
        return { id: `${id}\n${targetKey(row.target)}`, node, appearance, children: [] };
      }),
    },
  ];
}

function removedRows(input: TreeInput): Row[] {
  const { removed } = input;
  if (removed.length === 0) return [];
  const id = 'removed';
  const distinctionOf = distinctionsAmong(removed, input.labelOf);
  return [
    {
      id,
      node: { kind: 'notice' },
      appearance: {
        label: 'Removed releases',
        description: String(removed.length),
        icon: 'archive',
        tooltip:
          'These left objects behind, and no file declares them in its selected environment.',
        accessibleName: `Removed releases, ${removed.length} with leftovers`,
        expansion: removed.length > 10 ? 'collapsed' : 'expanded',
      },
      children: removed.map((row): Row => {
        const node = { kind: 'undeclared', ...row } as const;
        const appearance = releaseAppearance(
          node,
          contextOf(node, false, false, input, distinctionOf(row)),
        );
        return {
          id: `${id}\n${targetKey(row.target)}`,
          node,
          // There is nothing to uninstall, so the row has none of an undeclared release's actions.
          appearance: { ...appearance, contextValue: 'removed', expansion: 'expanded' },
          children: [],
        };
      }),
    },
  ];
}

function contextOf(
  node: ReleaseNode | UndeclaredNode,
  onDisplay: boolean,
  outdated: boolean,
  input: TreeInput,
  distinction?: Distinction,
): RowContext {
  const recorded = node.status.kind === 'recorded' ? node.target : undefined;
  return {
    notes: input.notesOf(node),
    chart: recorded && onDisplay ? input.chartOf(recorded) : undefined,
    newer: node.kind === 'release' ? input.newerOf(node) : undefined,
    failure: onDisplay ? input.failureOf(node) : undefined,
    distinction,
    outdated,
    expandable: input.hasDetails(node),
  };
}

function whyEmpty(id: string, { entry, rows }: EntryInput, input: TreeInput): Row {
  if (entry.shown.releases.length === 0) {
    const label = `No releases in ${entry.shown.environment}`;
    return emptyNotice(id, label, { command: 'selectEnvironment' });
  }
  const unseen = rows.filter(({ status }) => 'reason' in status).length;
  const unjudged = rows.filter((row) => input.lacksHealth(row)).length;
  let label = 'Nothing needs attention';
  if (!input.onlyAttention || rows.length === 0) label = 'No release matches the selector';
  else if (unseen > 0) label = `The status of ${counted(unseen, 'release')} is not known`;
  else if (unjudged > 0) label = `The health of ${counted(unjudged, 'release')} is not known`;
  return emptyNotice(id, label, { command: 'clearFilters' });
}

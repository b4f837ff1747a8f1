// The Runs view, which lists this window's runs and the progress of each release in them.
import { EventEmitter, window, type TreeDataProvider, type TreeItem } from 'vscode';
import type { Subject } from '../../plan/model/plan';
import type { Leftovers } from '../../recovery/leftovers';
import type { RunQueue } from '../../run/queue';
import type { Run } from '../../run/run';
import type { Session } from '../../session/session';
import { setContextKey } from '../../ui/context-keys';
import { Batch, treeRedrawInterval } from '../../util/batch';
import { leftoverNodes, type LeftoverNode } from './leftover-rows';
import { isRunsNode, problemItem, releaseItem, runItem, type RunsNode } from './nodes';

type Node = RunsNode | LeftoverNode;

export function registerRunsView(session: Session, leftovers: Leftovers): void {
  const rows = new RunRows(session.runs, leftovers);
  const view = window.createTreeView('helmfileWorkspace.runs', {
    treeDataProvider: rows,
    canSelectMany: true,
  });
  let clock: NodeJS.Timeout | undefined;
  const draw = () => {
    const { runs } = session.runs;
    const active = runs.some((run) => !run.isOver);
    rows.update();
    setContextKey('hasRuns', runs.length > 0);
    setContextKey('running', active);
    clearTimeout(clock);
    if (active) clock = setTimeout(drawing.request, 1000);
  };
  const drawing: Batch = new Batch(20, draw, treeRedrawInterval);
  session.own(
    view,
    drawing,
    session.runs.onDidChange(drawing.request),
    leftovers.onDidChange(drawing.request),
    {
      dispose: () => clearTimeout(clock),
    },
  );
  session.command('showRun', async (node) => {
    if (isRunsNode(node) && session.runs.runs.includes(node.run)) {
      await view.reveal(node, { expand: true, focus: true });
    }
  });
}

/** Only rows that read differently are redrawn, so that a tooltip outlasts the ticking of a clock. */
class RunRows implements TreeDataProvider<Node> {
  private readonly changed = new EventEmitter<Node[] | undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly shown = new Map<string, { node: RunsNode; drawn: string }>();
  private shownRuns = '';

  constructor(
    private readonly queue: RunQueue,
    private readonly leftovers: Leftovers,
  ) {}

  update(): void {
    const runs = this.queue.runs.map(({ id }) => id).join();
    if (runs !== this.shownRuns) {
      this.shownRuns = runs;
      this.shown.clear();
      return this.changed.fire(undefined);
    }
    const stale = [...this.shown.values()].filter(
      ({ node, drawn }) => this.drawnAs(node) !== drawn,
    );
    if (stale.length > 0) this.changed.fire(stale.map(({ node }) => node));
  }

  getChildren(node?: Node): Node[] {
    if (!node) return this.queue.runs.toReversed().map((run) => ({ kind: 'run', run }));
    if (node.kind === 'runRelease') return this.leftoversOf(node.run, node.subject);
    if (node.kind !== 'run') return [];
    const { run } = node;
    return [
      ...run.problems.map((_, index): Node => ({ kind: 'runProblem', run, index })),
      ...run.plan.subjects.map((subject): Node => ({ kind: 'runRelease', run, subject })),
    ];
  }

  getParent(node: Node): Node | undefined {
    return node.kind === 'runRelease' ? { kind: 'run', run: node.run } : undefined;
  }

  getTreeItem(node: Node): TreeItem {
    if (node.kind === 'detail') return { ...node.item, id: undefined };
    const id = idOf(node);
    this.shown.set(id, { node, drawn: this.drawnAs(node) });
    const command = {
      title: 'Show Output',
      command: 'helmfileWorkspace.showOutput',
      arguments: [node],
    };
    return { ...this.itemOf(node), id, command: node.kind === 'run' ? undefined : command };
  }

  private itemOf(node: RunsNode): TreeItem {
    const { run } = node;
    switch (node.kind) {
      case 'run':
        return runItem(this.queue, run);
      case 'runRelease':
        return releaseItem(run, node.subject, this.leftoversOf(run, node.subject).length > 0);
      case 'runProblem':
        return problemItem(run.problems[node.index] ?? '');
    }
  }

  private drawnAs(node: RunsNode): string {
    const below = node.kind === 'runRelease' ? this.leftoversOf(node.run, node.subject) : [];
    return JSON.stringify([this.itemOf(node), node.run.problems, below.map(({ item }) => item)]);
  }

  /** Once the run is over, the list follows what the user has deleted since. */
  private leftoversOf(run: Run, subject: Subject): LeftoverNode[] {
    const found = run.progressOf(subject).leftovers ?? [];
    const current = run.isOver && found.length > 0 ? this.leftovers.of(subject.target) : found;
    return leftoverNodes({ ...subject, deployment: run.plan.deployment }, current);
  }
}

function idOf(node: RunsNode): string {
  if (node.kind === 'run') return String(node.run.id);
  return `${node.run.id}\n${node.kind === 'runRelease' ? node.subject.id : node.index}`;
}

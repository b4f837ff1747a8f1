// The Runs view, which lists this window's runs and the progress of each release in them.
import { EventEmitter, window, type TreeDataProvider, type TreeItem, type TreeView } from 'vscode';
import { cached } from '../../../../common/src/collections';
import type { Subject } from '../../plan/model/plan';
import type { Progress } from '../../run/execution/progress';
import type { Leftover } from '../../run/removal/leftover';
import type { Run } from '../../run/run';
import type { Session } from '../../session/session';
import { setContextKey } from '../../ui/context-keys';
import type { DetailNode } from '../../ui/tree/nodes';
import { Batch, treeRedrawInterval } from '../../util/batch';
import { listNodes } from './leftover-rows';
import { RunNaming } from './naming';
import { isRunsNode, problemItem, releaseItem, runItem, testNode, type RunsNode } from './nodes';
import { shownLeftovers } from './shown-leftovers';

type Node = RunsNode | DetailNode;

export function registerRunsView(session: Session): TreeView<unknown> {
  const rows = new RunRows(session);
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
    session.leftovers.onDidChange(drawing.request),
    session.connection.onDidChangeClusters(drawing.request),
    {
      dispose: () => clearTimeout(clock),
    },
  );
  session.command('showRun', async (node) => {
    if (isRunsNode(node) && session.runs.runs.includes(node.run)) {
      await view.reveal(rows.own(node), { expand: 2, focus: true });
    }
  });
  return view;
}

/** Only rows that read differently are redrawn, so that a tooltip outlasts the ticking of a clock. */
class RunRows implements TreeDataProvider<Node> {
  private readonly changed = new EventEmitter<Node[] | undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly shown = new Map<string, { node: RunsNode; drawn: string }>();
  private shownRuns = '';
  private readonly nodes = new WeakMap<Run, Map<string, RunsNode>>();

  private naming: RunNaming;

  constructor(private readonly session: Session) {
    this.naming = this.namingNow();
  }

  /** The editor knows an element by identity, and would not redraw a row that it was given a copy of. */
  own(node: RunsNode): RunsNode {
    const ofRun = cached(this.nodes, node.run, () => new Map<string, RunsNode>());
    return cached(ofRun, idOf(node), () => node);
  }

  update(): void {
    const runs = this.session.runs.runs.map(({ id }) => id).join();
    if (runs !== this.shownRuns) {
      this.shownRuns = runs;
      this.naming = this.namingNow();
      this.shown.clear();
      return this.changed.fire(undefined);
    }
    const stale: RunsNode[] = [];
    for (const row of this.shown.values()) {
      const drawn = this.drawnAs(row.node);
      if (drawn !== row.drawn) stale.push(row.node);
      row.drawn = drawn;
    }
    if (stale.length > 0) this.changed.fire(stale);
  }

  getChildren(node?: Node): Node[] | Promise<Node[]> {
    if (!node)
      return this.session.runs.runs.toReversed().map((run) => this.own({ kind: 'run', run }));
    if (node.kind === 'detail') return node.children?.() ?? [];
    if (node.kind === 'runProblem') return [];
    const { run } = node;
    if (node.kind === 'runRelease') {
      const { tests } = run.progressOf(node.subject);
      if (tests) return tests.map(testNode);
      const owner = { ...node.subject, deployment: run.plan.deployment };
      return listNodes(owner, this.leftoversOf(run, node.subject));
    }
    return [
      ...run.problems.map((_, index) => this.own({ kind: 'runProblem', run, index })),
      ...run.plan.subjects.map((subject) => this.own({ kind: 'runRelease', run, subject })),
    ];
  }

  getParent(node: Node): Node | undefined {
    if (node.kind === 'run' || node.kind === 'detail') return undefined;
    return this.own({ kind: 'run', run: node.run });
  }

  getTreeItem(node: Node): TreeItem {
    if (node.kind === 'detail') return { ...node.item, id: undefined };
    const id = idOf(node);
    const drawn = this.drawnAs(node);
    // Revealing a row asks for its item without drawing it, so a change seen here is still announced.
    const isAnnounced = (this.shown.get(id)?.drawn ?? drawn) === drawn;
    this.shown.set(id, { node, drawn: isAnnounced ? drawn : '' });
    const command = {
      title: 'Show Output',
      command: 'helmfileWorkspace.showOutput',
      arguments: [node],
    };
    return { ...this.itemOf(node), id, command: node.kind === 'run' ? undefined : command };
  }

  private namingNow(): RunNaming {
    const plans = this.session.runs.runs.map(({ plan }) => plan);
    return new RunNaming(plans, (file) => this.session.nameOf(file));
  }

  private itemOf(node: RunsNode): TreeItem {
    const { run } = node;
    switch (node.kind) {
      case 'run':
        return runItem(this.session.runs, run.isOver ? this.asItStands(run) : run, this.naming);
      case 'runRelease':
        return releaseItem(
          this.asItStands(run),
          node.subject,
          this.leftoversOf(run, node.subject).length > 0,
          this.naming,
        );
      case 'runProblem':
        return problemItem(run.problems[node.index] ?? '');
    }
  }

  private drawnAs(node: RunsNode): string {
    const below = node.kind === 'runRelease' ? this.leftoversOf(node.run, node.subject) : [];
    return JSON.stringify([this.itemOf(node), node.run.problems, below]);
  }

  private leftoversOf(run: Run, subject: Subject): Leftover[] {
    const isOwn = run.progressOf(subject).leftovers && this.session.leftovers.isFrom(subject);
    return isOwn ? shownLeftovers(this.session, subject.target) : [];
  }

  /** The run with the live lists in place of those that it found, so that its rows count what they list. */
  private asItStands(run: Run): Run {
    const progressOf = (subject: Subject): Progress => ({
      ...run.progressOf(subject),
      leftovers: this.leftoversOf(run, subject),
    });
    return Object.create(run, { progressOf: { value: progressOf } }) as Run;
  }
}

function idOf(node: RunsNode): string {
  if (node.kind === 'run') return String(node.run.id);
  return `${node.run.id}\n${node.kind === 'runRelease' ? node.subject.id : node.index}`;
}

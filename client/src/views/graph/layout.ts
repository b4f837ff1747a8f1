// Places the boxes and arrows of the dependency graph.
import { Graph, layout } from '@dagrejs/dagre';
import type { GraphRelease } from './messages';

export interface Point {
  x: number;
  y: number;
}

/** `x` and `y` are those of the top left corner. */
export interface Box extends Point {
  release: GraphRelease;
  step: number;
}

export interface Layout {
  width: number;
  height: number;
  /** By step, then from the top. */
  boxes: Box[];
  arrows: { from: string; to: string; points: Point[] }[];
}

export const boxSize = { width: 184, height: 46 };
export const columnGap = 56;
const rowGap = 10;

/** Releases from left to right, one column for each of helmfile's steps. */
export function layOut(releases: GraphRelease[]): Layout {
  const steps = stepsOf(releases);
  const stepOf = (key: string) => steps.get(key) ?? 0;
  const graph = new Graph();
  graph.setGraph({ rankdir: 'LR', nodesep: rowGap, edgesep: 4, ranksep: columnGap });
  // Nodes are numbered, since the library keeps them in plain objects, where a name could clash
  // with a built-in property.
  const ids = new Map(releases.map(({ key }, index) => [key, `n${index}`]));
  const idOf = (key: string) => ids.get(key) ?? '';
  for (const { key } of releases) graph.setNode(idOf(key), { ...boxSize });

  const needs = releases.flatMap(({ key, needs }) =>
    [...new Set(needs)]
      .filter((need) => stepOf(need) < stepOf(key))
      .map((from) => ({ from, to: key })),
  );
  // An arrow exactly as long as its steps are apart holds each release to its own column.
  for (const { from, to } of needs) {
    graph.setEdge(idOf(from), idOf(to), { minlen: stepOf(to) - stepOf(from) });
  }
  layout(graph);

  const boxes = releases.map((release): Box => {
    const { x, y } = graph.node(idOf(release.key)) as Point;
    const corner = { x: x - boxSize.width / 2, y: y - boxSize.height / 2 };
    return { release, step: stepOf(release.key), ...corner };
  });
  const byKey = new Map(boxes.map((box) => [box.release.key, box]));
  const side = (key: string, offset: number): Point => {
    const { x, y } = byKey.get(key) ?? { x: 0, y: 0 };
    return { x: x + offset, y: y + boxSize.height / 2 };
  };
  const arrows = needs.map(({ from, to }) => {
    const route = (graph.edge(idOf(from), idOf(to)) as { points: Point[] }).points.slice(1, -1);
    // Every other bend lies in a column: the arrow crosses it level, between its releases.
    const crossings = route
      .filter((_bend, index) => index % 2 === 1)
      .flatMap(({ x, y }) => [-1, 1].map((way) => ({ x: x + (way * boxSize.width) / 2, y })));
    return { from, to, points: [side(from, boxSize.width), ...crossings, side(to, 0)] };
  });

  const points = arrows.flatMap((arrow) => arrow.points);
  return {
    width: boxes.reduce((most, { x }) => Math.max(most, x + boxSize.width), 0),
    height: [...boxes, ...points].reduce((most, { y }) => Math.max(most, y + boxSize.height), 0),
    boxes: boxes.sort((a, b) => a.step - b.step || a.y - b.y),
    arrows,
  };
}

/** A release is synced one step after the last that it needs. A cycle is cut where it closes. */
function stepsOf(releases: GraphRelease[]): Map<string, number> {
  const needsOf = new Map(releases.map(({ key, needs }) => [key, needs]));
  const steps = new Map<string, number>();
  const visit = (key: string): number => {
    if (!steps.has(key)) {
      steps.set(key, -1);
      const after = (needsOf.get(key) ?? []).map(visit);
      steps.set(key, Math.max(-1, ...after) + 1);
    }
    return steps.get(key) ?? 0;
  };
  for (const { key } of releases) visit(key);
  return steps;
}

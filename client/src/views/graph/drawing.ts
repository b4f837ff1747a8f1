// The graph's elements. Text only ever goes in through `textContent` and attributes.
import { boxSize, columnGap, layOut, type Box, type Layout, type Point } from './layout';
import type { GraphRelease, GraphSection } from './messages';

/** Releases with `needs` as a graph, and those with none in a grid that fills the width. */
export function drawSection({ title, releases }: GraphSection, titled: boolean): HTMLElement {
  const section = element('section');
  if (titled) section.append(element('h2', '', title));
  const needed = new Set(releases.flatMap(({ needs }) => needs));
  const isLinked = ({ key, needs }: GraphRelease) => needs.length > 0 || needed.has(key);
  const [linked, alone] = [releases.filter(isLinked), releases.filter((r) => !isLinked(r))];
  const names = new Map(releases.map(({ key, name }) => [key, name]));

  if (linked.length > 0) section.append(...drawGraph(layOut(linked), names));
  if (alone.length > 0) {
    const grid = element('div', 'grid');
    grid.append(...alone.map((release) => drawRelease({ release, step: 0 }, names)));
    section.append(element('h3', '', 'Independent of the others'), grid);
  }
  return section;
}

function drawGraph({ width, height, boxes, arrows }: Layout, names: Map<string, string>) {
  const steps = element('div', 'steps');
  for (const step of new Set(boxes.map((box) => box.step))) {
    const heading = element('h3', '', `Step ${step + 1}`);
    heading.style.width = `${boxSize.width + columnGap}px`;
    steps.append(heading);
  }

  const lines = shape('svg', { width: `${width}`, height: `${height}`, 'aria-hidden': 'true' });
  for (const { from, to, points } of arrows) {
    lines.append(shape('path', { d: pathOf(points), 'data-from': from, 'data-to': to }));
  }
  const canvas = element('div', 'canvas');
  canvas.append(lines);
  for (const box of boxes) {
    const button = drawRelease(box, names);
    Object.assign(button.style, { left: `${box.x}px`, top: `${box.y}px` });
    canvas.append(button);
  }
  return [steps, canvas];
}

function drawRelease({ release, step }: Pick<Box, 'release' | 'step'>, names: Map<string, string>) {
  const button = element('button', 'release');
  Object.assign(button.style, { width: `${boxSize.width}px`, height: `${boxSize.height}px` });
  const needs = release.needs.map((key) => names.get(key)).join(', ');
  const place = [release.namespace && `namespace ${release.namespace}`, `step ${step + 1}`];
  button.dataset.key = release.key;
  button.dataset.name = release.name;
  button.dataset.about = [...place, needs && `needs ${needs}`].filter(Boolean).join(', ');
  const line = element('span', 'line');
  line.append(element('span', 'status'), release.namespace && ` · ${release.namespace}`);
  button.append(element('span', 'name', release.label), line);
  return button;
}

function pathOf([first, ...rest]: Point[]): string {
  let last = first ?? { x: 0, y: 0 };
  let path = `M${last.x},${last.y}`;
  for (const point of rest) {
    const middle = (last.x + point.x) / 2;
    path += ` C${middle},${last.y} ${middle},${point.y} ${point.x},${point.y}`;
    last = point;
  }
  return `${path} m-6,-4 l6,4 l-6,4`;
}

function element(tag: string, className = '', text = ''): HTMLElement {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function shape(tag: string, attributes: Record<string, string>): SVGElement {
  const created = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) created.setAttribute(name, value);
  return created;
}

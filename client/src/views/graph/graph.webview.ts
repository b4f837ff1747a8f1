// The graph's page: it draws what the panel sends, and handles the mouse and the keyboard.
import { withCode } from '../quoted';
import { drawSection } from './drawing';
import type { FromPage, GraphStatus, ToPage } from './messages';

/** It outlasts the page, which the editor drops while another tab covers it. */
type ScrollPosition = Record<'left' | 'top', number>;

declare function acquireVsCodeApi(): {
  postMessage(message: FromPage): void;
  getState(): ScrollPosition | undefined;
  setState(state: ScrollPosition): void;
};

const editor = acquireVsCodeApi();
const main = document.querySelector('main') ?? document.body;
const releases = () => [...main.querySelectorAll<HTMLElement>('.release')];
const scroller = document.querySelector('#scroller') ?? document.body;
let scrolledBefore = editor.getState();
let zoom = 1;

window.addEventListener('message', ({ data }: MessageEvent<ToPage>) => {
  if (data.kind === 'statuses') return showStatuses(data.statuses);
  if (data.kind === 'zoom') return setZoom(data.zoom);
  const focused = releaseAt(document.activeElement)?.dataset.key;
  document.querySelector('h1')?.replaceChildren(data.heading);
  document.querySelector('#note')?.replaceChildren(...withCode(data.note));
  const titled = data.sections.length > 1;
  main.replaceChildren(...data.sections.map((section) => drawSection(section, titled)));
  releases()
    .find(({ dataset }) => dataset.key === focused)
    ?.focus();
  if (scrolledBefore) scroller.scrollTo(scrolledBefore);
  scrolledBefore = undefined;
});
scroller.addEventListener('scroll', () =>
  editor.setState({ left: scroller.scrollLeft, top: scroller.scrollTop }),
);

main.addEventListener('click', ({ target }) => {
  const key = releaseAt(target)?.dataset.key;
  if (key !== undefined) editor.postMessage({ kind: 'open', key });
});
main.addEventListener('focusin', ({ target }) => emphasize(releaseAt(target)));
main.addEventListener('mouseover', ({ target }) => emphasize(releaseAt(target)));
main.addEventListener('mouseleave', () => emphasize(undefined));

const zooms: Record<string, () => number> = {
  '+': () => zoom * 1.2,
  '=': () => zoom * 1.2,
  '-': () => zoom / 1.2,
  '0': () => 1,
};
const directions: Record<string, [x: number, y: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

for (const button of document.querySelectorAll<HTMLElement>('[data-zoom]')) {
  button.addEventListener('click', () => changeZoom(button.dataset.zoom ?? ''));
}
window.addEventListener('keydown', (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  changeZoom(event.key);
  const direction = directions[event.key];
  if (!direction) return;
  event.preventDefault();
  const from = releaseAt(event.target);
  (from ? nearest(from, direction) : releases()[0])?.focus();
});
editor.postMessage({ kind: 'ready' });

function showStatuses(statuses: GraphStatus[]): void {
  const byKey = new Map(statuses.map((status) => [status.key, status]));
  for (const button of releases()) {
    const { key = '', name, about } = button.dataset;
    const status = byKey.get(key);
    if (!status) continue;
    button.dataset.tone = status.tone;
    button.querySelector('.status')?.replaceChildren(status.text);
    button.title = button.ariaLabel = `${name}, ${status.text}, ${about}`;
  }
}

/** Picks out one release's arrows and neighbours, which is what keeps a large graph readable. */
function emphasize(release: HTMLElement | undefined): void {
  const key = release?.dataset.key;
  const near = new Set([key]);
  for (const arrow of main.querySelectorAll('path')) {
    const { from, to } = arrow.dataset;
    if (arrow.classList.toggle('near', from === key || to === key)) near.add(from).add(to);
  }
  for (const other of releases()) other.classList.toggle('near', near.has(other.dataset.key));
  main.classList.toggle('emphasis', near.size > 1);
}

/** The closest release that way. Sideways, one that an arrow leads to comes first. */
function nearest(from: HTMLElement, [x, y]: [number, number]): HTMLElement | undefined {
  emphasize(from);
  const origin = from.getBoundingClientRect();
  const candidates = releases().flatMap((release) => {
    const { left, top } = release.getBoundingClientRect();
    const ahead = (left - origin.left) * x + (top - origin.top) * y;
    const aside = Math.abs((left - origin.left) * y + (top - origin.top) * x);
    const unlinked = x !== 0 && !release.classList.contains('near');
    return ahead > 1 ? [{ release, unlinked, distance: ahead + aside * (y === 0 ? 1 : 10) }] : [];
  });
  candidates.sort((a, b) => Number(a.unlinked) - Number(b.unlinked) || a.distance - b.distance);
  return candidates[0]?.release;
}

function changeZoom(key: string): void {
  const next = zooms[key]?.();
  if (next === undefined) return;
  setZoom(next);
  editor.postMessage({ kind: 'zoom', zoom });
}

function setZoom(wanted: number): void {
  zoom = Math.min(2, Math.max(0.2, wanted));
  main.style.setProperty('zoom', String(zoom));
}

function releaseAt(target: EventTarget | null): HTMLElement | undefined {
  return (target instanceof Element && target.closest<HTMLElement>('.release')) || undefined;
}

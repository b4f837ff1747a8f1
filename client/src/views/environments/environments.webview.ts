// The page of Compare Environments. It draws the table, and handles the mouse and the keyboard. Text
// from the panel only ever becomes a text node or an attribute's value.
import { withCode, withQuotes } from '../quoted';
import type { FromPage, Table, TableCell, TableRow } from './messages';

/** It outlasts the page, which the editor drops while another tab covers it. */
interface PageState {
  onlyDiffering: boolean;
  /** The one cell that Tab reaches: its row's id, and its environment's index. */
  current?: [row: string, column: number];
}

declare function acquireVsCodeApi(): {
  postMessage(message: FromPage): void;
  getState(): PageState | undefined;
  setState(state: PageState): void;
};

const editor = acquireVsCodeApi();
const state = editor.getState() ?? { onlyDiffering: false };
const body = document.querySelector('tbody')!;
const checkbox = document.querySelector('input')!;
const connect = document.querySelector('button')!;
let table: Table | undefined;
let shown: TableRow[] = [];

window.addEventListener('message', ({ data }: MessageEvent<Table>) => {
  table = data;
  draw(data);
});
checkbox.checked = state.onlyDiffering;
checkbox.addEventListener('change', () => {
  state.onlyDiffering = checkbox.checked;
  editor.setState(state);
  if (table) draw(table);
});
connect.addEventListener('click', () => editor.postMessage({ kind: 'connect' }));
window.addEventListener('focus', takeIdleFocus);
body.addEventListener('click', ({ target }) => choose(cellAt(target)));
body.addEventListener('focusin', ({ target }) => {
  const cell = cellAt(target);
  if (!cell) return;
  const [row, column] = positionOf(cell);
  makeCurrent(cell);
  state.current = [shown[row]?.id ?? '', column];
  editor.setState(state);
});
body.addEventListener('keydown', (event) => {
  const cell = cellAt(event.target);
  if (!cell || event.altKey || event.ctrlKey || event.metaKey) return;
  const [row, column] = positionOf(cell);
  const moves: Record<string, [number, number] | undefined> = {
    ArrowUp: [row - 1, column],
    ArrowDown: [row + 1, column],
    ArrowLeft: [row, column - 1],
    ArrowRight: [row, column + 1],
    PageUp: [Math.max(row - 10, 0), column],
    PageDown: [Math.min(row + 10, shown.length - 1), column],
    Home: [0, column],
    End: [shown.length - 1, column],
  };
  const move = moves[event.key];
  if (move) cellIn(...move)?.focus();
  else if (event.key === 'Enter' || event.key === ' ') choose(cell);
  else return;
  event.preventDefault();
});
editor.postMessage({ kind: 'ready' });

function draw({ heading, note, canConnect, columns, rows }: Table): void {
  document.querySelector('h1')?.replaceChildren(heading);
  document.querySelector('#note')?.replaceChildren(...withCode(note));
  if (!canConnect) connect.blur();
  connect.hidden = !canConnect;
  const heads = columns.map(({ environment, problem }) =>
    header(
      'col',
      environment,
      ...(problem ? [element('div', 'problem', ...withCode(problem))] : []),
    ),
  );
  document
    .querySelector('thead')
    ?.replaceChildren(element('tr', '', header('col', 'Release'), ...heads));
  shown = rows.filter(({ differs }) => differs || !state.onlyDiffering);
  document.querySelector<HTMLElement>('#empty')!.hidden = shown.length > 0 || rows.length === 0;
  body.replaceChildren(...shown.map(drawRow));

  const [id, column = 0] = state.current ?? [];
  const current =
    cellIn(
      shown.findIndex((row) => row.id === id),
      column,
    ) ?? cellIn(0, 0);
  if (current) makeCurrent(current);
  takeIdleFocus();
}

function drawRow({ name, detail, differs, cells }: TableRow): HTMLElement {
  const mark = differs ? [' ', element('span', 'mark', 'differs')] : [];
  const head = header('row', name, ...mark, element('div', 'detail', detail));
  return element('tr', differs ? 'differs' : '', head, ...cells.map(drawCell));
}

function drawCell({ key, declared, live, tone, tooltip }: TableCell): HTMLElement {
  const cell = element(
    'td',
    key === undefined ? 'absent' : '',
    element('div', 'declared', declared),
  );
  if (live !== undefined) cell.append(element('div', `live ${tone}`, live));
  return Object.assign(cell, { title: withQuotes(tooltip), tabIndex: -1 });
}

function header(scope: 'row' | 'col', ...children: (Node | string)[]): HTMLElement {
  return Object.assign(element('th', '', ...children), { scope });
}

function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function choose(cell: HTMLTableCellElement | undefined): void {
  if (!cell) return;
  const [row, column] = positionOf(cell);
  const [key, environment] = [shown[row]?.cells[column]?.key, table?.columns[column]?.environment];
  if (key !== undefined && environment !== undefined)
    editor.postMessage({ kind: 'choose', environment, key });
}

/** After a redraw, or when the tab gets the focus, the keys must work without a Tab first. */
function takeIdleFocus(): void {
  if (document.hasFocus() && document.activeElement === document.body)
    body.querySelector<HTMLElement>('[tabindex="0"]')?.focus({ preventScroll: true });
}

function makeCurrent(cell: HTMLElement): void {
  body.querySelector('[tabindex="0"]')?.setAttribute('tabindex', '-1');
  cell.tabIndex = 0;
}

function cellAt(target: EventTarget | null): HTMLTableCellElement | undefined {
  return (target instanceof Element && target.closest('td')) || undefined;
}

/** The first cell of a row is its header, which is no column here. */
function cellIn(row: number, column: number): HTMLTableCellElement | undefined {
  return column < 0 ? undefined : body.rows[row]?.cells[column + 1];
}

function positionOf(cell: HTMLTableCellElement): [row: number, column: number] {
  return [cell.closest('tr')?.sectionRowIndex ?? 0, cell.cellIndex - 1];
}

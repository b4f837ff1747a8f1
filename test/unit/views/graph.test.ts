import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { boxSize, columnGap, layOut } from '../../../client/src/views/graph/layout';
import { sectionsOf } from '../../../client/src/views/graph/panel';
import { deployment, release } from './model';

vi.mock('vscode', () => import('./editor-stand-in'));

const node = (key, needs = []) => ({ key, name: key, namespace: '', needs });
const stepsOf = (releases) =>
  Object.fromEntries(layOut(releases).boxes.map((box) => [box.release.key, box.step]));

test('a release comes one step after the last that it needs', () => {
  const releases = [node('web', ['api', 'dns']), node('api', ['db']), node('db'), node('dns')];
  expect(stepsOf(releases)).toEqual({ db: 0, dns: 0, api: 1, web: 2 });
});

test('a cycle is still drawn', () => {
  expect(layOut([node('a', ['b']), node('b', ['a', 'b'])]).boxes).toHaveLength(2);
});

test('each step is one column, no boxes overlap, and no arrow crosses a box', () => {
  const graphs = fc.array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 1, maxLength: 40 });
  fc.assert(
    fc.property(graphs, (picks) => {
      const { boxes, arrows } = layOut(
        picks.map((needs, i) => node(`r${i}`, i === 0 ? [] : needs.map((n) => `r${n % i}`))),
      );
      const crossings = arrows.flatMap(({ points }) => points.slice(1, -1));
      for (const box of boxes) {
        expect(box.x).toBe(box.step * (boxSize.width + columnGap));
        const column = boxes.filter(({ x }) => x === box.x);
        expect(column.filter(({ y }) => Math.abs(y - box.y) < boxSize.height)).toEqual([box]);
        const inside = ({ x, y }) => x === box.x && y > box.y && y < box.y + boxSize.height;
        expect(crossings.filter(inside)).toEqual([]);
      }
    }),
    { seed: 7, numRuns: 20 },
  );
});

test('sections follow the order of a sync, and leave disabled releases out', () => {
  const states = ['first', 'empty', 'main'].map((key) => ({ key, file: `${key}.yaml` }));
  const releases = [
    release('db', { state: 'first' }),
    release('mail', { enabled: false }),
    release('web', { needs: ['mail'] }),
  ];
  expect(sectionsOf(deployment(releases, { states }), String)).toMatchObject([
    { title: 'first.yaml', releases: [{ name: 'db' }] },
    { title: 'main.yaml', releases: [{ name: 'web', needs: [] }] },
  ]);
});

// The text of documents that follow the files, and the links between a source and its rendering.
import { expect, test } from 'vitest';
import { AskedText } from '../../../client/src/ui/asked-text';
import { SourceLinks } from '../../../client/src/views/editor/source-links';
import { withQuotes } from '../../../client/src/views/quoted';

test('secrets are asked for only when revealed, and a late answer does not bring them back', async () => {
  const asked: boolean[] = [];
  let answer;
  const text = new AskedText(async (revealed) => {
    asked.push(revealed);
    return revealed ? new Promise((resolve) => (answer = () => resolve('hunter2'))) : '***';
  }, '***');
  await text.update(false);
  expect(asked).toEqual([false]);

  const revealing = text.update(true);
  answer();
  await revealing;
  expect(text.current).toBe('hunter2');

  const [late, masking] = [text.update(true), text.update(false)];
  expect(text.current).toBe('***');
  await masking;
  answer();
  await late;
  expect(text.current).toBe('***');
});

test('lines match where a CRLF file renders to both kinds of line ending', () => {
  const source = '{{ toYaml . }}\r\nlast: 1\r\n';
  const text = 'a: 1\nb: 2\nc: 3\n\r\nlast: 1\r\n';
  const at = ([line, character]) => ({ line, character });
  const mapping = (start, end, from, to) => ({
    ...{ start, end },
    source: { file: '/f', range: { start: at(from), end: at(to) } },
  });
  const mappings = [
    mapping(0, 15, [0, 0], [0, 14]),
    mapping(15, 17, [0, 14], [1, 0]),
    mapping(17, 26, [1, 0], [2, 0]),
  ];
  const links = new SourceLinks('/f', source, { text, mappings });
  expect(links.linesFor('source', at([0, 4]))).toEqual([[0, 2]]);
  expect(links.linesFor('source', at([1, 7]))).toEqual([[4, 4]]);
  expect(links.linesFor('rendered', at([4, 0]))).toEqual([[1, 1]]);
});

test('quoted text loses its backticks, and a stray one stays', () => {
  expect(withQuotes('No `wiat` in `a`. Stray: `')).toBe('No “wiat” in “a”. Stray: `');
});

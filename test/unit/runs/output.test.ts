import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createMask } from '../../../client/src/programs/mask';
import { adviceFor } from '../../../client/src/run/advice';
import { LineSplitter, presentable } from '../../../client/src/run/output/lines';
import { RunLog } from '../../../client/src/run/output/log';

const env = {
  GITHUB_TOKEN: 'ghp_abc.123',
  TLS_KEY: 'first line of the key\nsecond line of the key',
  USE_AUTH: 'true',
  SSH_AUTH_SOCK: '/tmp/agent',
  PWD: '/srv/shop',
};
const mask = createMask(
  { env, args: ['--set', 'db.password=pa55word,replicas=1234,note=long-enough'] },
  ['repo-secret'],
);

function shown(chunks: string[]): string {
  const lines: string[] = [];
  const splitter = new LineSplitter((line) => lines.push(presentable(line, mask)));
  for (const chunk of chunks) splitter.push(chunk);
  splitter.end();
  return lines.join('\n');
}

describe('masking', () => {
  test.each([
    ['a token ghp_abc.123.', 'a token ***.'],
    [`data: ${Buffer.from('ghp_abc.123').toString('base64')}`, 'data: ***'],
    ['  first line of the key\n  second line of the key', '  ***\n  ***'],
    ['login as me with repo-secret', 'login as me with ***'],
    ['cannot parse pa55word near 1234 long-enough', 'cannot parse *** near 1234 ***'],
    ['helm upgrade --set a.b=c,d=e --wait', 'helm upgrade --set a.b=*** --wait'],
    ["helm upgrade --set-string 'a=two words' --wait", "helm upgrade --set-string 'a=***' --wait"],
    [
      'helm repo add x --password hunter2 --username me',
      'helm repo add x --password *** --username me',
    ],
    ['Adding repo x https://me:p@ss@charts.test/x', 'Adding repo x https://me:***@charts.test/x'],
    ['  adminPassword: two words', '  adminPassword: ***'],
    ['{"token":"abc","user":"me"}', '{"token":"***","user":"me"}'],
    ['\x1b[31mghp_\x1b[0mabc.123\x07', '***'],
    [
      'true in /srv/shop by /tmp/agent at https://host:6443/a@b',
      'true in /srv/shop by /tmp/agent at https://host:6443/a@b',
    ],
  ])('%j reads %j', (text, expected) => expect(shown([text])).toBe(expected));

  test('holds wherever the chunks break', () => {
    const text = 'one ghp_abc.123 two\nhelm --set a=private three\nrepo-secret';
    fc.assert(
      fc.property(fc.array(fc.nat(text.length)), (cuts) => {
        const ends = [0, ...cuts.sort((a, b) => a - b), text.length];
        const chunks = ends.slice(1).map((end, index) => text.slice(ends[index], end));
        expect(shown(chunks)).toBe('one *** two\nhelm --set a=*** three\n***');
      }),
      { seed: 1 },
    );
  });

  test('an endless line is cut short, and no part of a secret shows at the cut', () => {
    for (let offset = 0; offset < 12; offset++) {
      const text = shown([
        ' '.repeat(offset),
        ...Array<string>(100).fill('ghp_abc.123 '.repeat(100)),
      ]);
      expect(text).toMatch(/^[ *]*… \(line cut short\)$/);
    }
  });
});

test('of 100 MB of output, the start and the end are kept', () => {
  const log = new RunLog();
  const filler = 'x'.repeat(1000);
  for (let index = 0; index < 100_000; index++) log.add({ text: `${index} ${filler}` });
  const text = log
    .lines()
    .map((line) => line.text)
    .join('\n');
  expect(text.length).toBeLessThan(2.5 * 2 ** 20);
  expect(text).toMatch(/^0 x[^]*lines were not kept[^]*\n99999 x+$/);
});

describe("Helm's errors", () => {
  test.each([
    ['UPGRADE FAILED: another operation (install/upgrade/rollback) is in progress', 'recover'],
    ['UPGRADE FAILED: "web" has no deployed releases', 'recover'],
    ['client rate limiter Wait returned an error: context deadline exceeded', 'retry-serially'],
    [
      'Kubernetes cluster unreachable: the server has asked for the client to provide credentials',
      'check-setup',
    ],
    ['something new', undefined],
  ])('%s is helped by %s', (reason, help) => expect(adviceFor(reason)?.help).toBe(help));
});

// A repository's index gives the same versions however its writer laid it out.
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { RepositoryIndex } from '../../../server/src/charts/finding/index-file';

const digest = 'ab'.repeat(32);
const index = {
  apiVersion: 'v1',
  entries: {
    app: [
      {
        annotations: { changes: '- version: 7.7.7\nversion: 8.8.8\n', version: '6.6.6' },
        appVersion: "it's #1",
        dependencies: [{ name: 'db', version: '9.9.9' }],
        description: 'Long enough to be folded, with version: 5.5.5 in it. '.repeat(3),
        digest: `sha256:${digest}`,
        sources: ['https://example.com/source'],
        urls: ['https://example.com/a/app-1.10.tgz?at=a/b', 'https://example.com/other.tgz'],
        version: '1.10',
      },
      { version: 'v2.0.0+build', urls: [], keywords: ['word'] },
      { urls: ['app-3.0.0.tgz'], version: '3.0.0' },
    ],
    '123': [{ version: '1.0.0' }],
    empty: [],
  },
  generated: '2026-01-01T00:00:00Z',
};

test.each(
  Object.entries({
    'as Helm writes it': stringify(index, { indentSeq: false }),
    'with indented lists': stringify(index),
    'four spaces deep': `---\n# A comment\n${stringify(index, { indent: 4 })}`,
    'with every text in quotes': stringify(index, {
      defaultStringType: 'QUOTE_DOUBLE',
      defaultKeyType: 'PLAIN',
    }),
    'with every key in quotes too': stringify(index, { defaultStringType: 'QUOTE_DOUBLE' }),
    "with Windows' line ends": stringify(index, { indentSeq: false }).replaceAll('\n', '\r\n'),
    'in brackets': stringify(index, { collectionStyle: 'flow' }),
    'as JSON': JSON.stringify(index),
  }),
)('%s', (_, text) => {
  const read = RepositoryIndex.of(Buffer.from(text));
  expect(read.names()).toEqual(['123', 'app']);
  expect(read.entriesOf('app')).toEqual([
    { version: '1.10', appVersion: "it's #1", digest, fileName: 'app-1.10.tgz' },
    { version: 'v2.0.0+build', appVersion: '', digest: '', fileName: '' },
    { version: '3.0.0', appVersion: '', digest: '', fileName: 'app-3.0.0.tgz' },
  ]);
});

test.each(['', '<html>Not found</html>', '{"entries":', 'apiVersion: v1\n', '\0\xff'])(
  '%j is no index',
  (text) => expect(RepositoryIndex.of(Buffer.from(text))).toBeUndefined(),
);

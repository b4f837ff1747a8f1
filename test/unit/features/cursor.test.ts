import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isMap, isSeq, parseDocument, stringify } from 'yaml';
import { cursorAt, descendants, pathOf, Syntax } from '../../../server/src/syntax';

function placeIn(marked: string) {
  const text = marked.replace('$0', '');
  const { parts, masked } = new Syntax('/f', text);
  const cursor = cursorAt(parts, masked, marked.indexOf('$0'));
  return (
    cursor &&
    `${cursor.in} ${cursor.path.join('.')} [${text.slice(cursor.word.start, cursor.word.end)}]`
  );
}

test.each([
  ['$0', 'key  []'],
  ['rel$0', 'key  [rel]'],
  ['releases:\n  - name: a\n    $0', 'key releases.0 []'],
  ['releases:\n- name: a\n  cha$0\n- name: b', 'key releases.0 [cha]'],
  ['releases:\n- name: a\n$0', 'key  []'],
  ['releases:\n  - name: a\n  - na$0', 'value releases.1 [na]'],
  ['releases:\n  - name: a\n    wait: $0\n    chart: c', 'value releases.0.wait []'],
  ['releases:\r\n  - name: a\r\n    wait: t$0\r\n', 'value releases.0.wait [t]'],
  ['\uFEFFreleases:\n  - needs: [a, $0]', 'value releases.0.needs.0 []'],
  ['releases:\n  - needs: [a, b$0\n  - name: c', 'value releases.0.needs.1 [b]'],
  ['releases:\n  - needs: [\n      a,\n      b$0\n    ]', 'value releases.0.needs.1 [b]'],
  ['releases:\n  - { name: a, ch$0 }', 'key releases.0 [ch]'],
  ['releases:\n  - { name: a, wait: $0 }', 'value releases.0.wait []'],
  ['releases:\n  - needs:\n    - "a/$0', 'value releases.0.needs.0 [a/]'],
  ['releases:\n{{ range .Values.a }}\n  - name: {{ . }}\n{{- if x }}\n    $0', 'key releases.0 []'],
  ['releases:\n  - name: {{ get "a: b" . }}\n    w$0', 'key releases.0 [w]'],
  ['releases:\n  - name: {{ .Values.\n    w$0\n    chart: {{ .c }}', 'key releases.0 [w]'],
  ['releases:\n  - name: a\n{{ toYaml . | indent 4 }}\n    w$0', 'key releases.0 [w]'],
  ['releases:\n  {{ if x }}- name: a{{ end }}\n    w$0', 'key releases.0 [w]'],
  ['{{/* a:\nb: */}}\ntemplates:\n  t: &t\n    $0', 'key templates.t []'],
  ['{{- /* it\'s }} "a\nb: */ -}}\nc:\n  $0', 'key c []'],
  ['a:\n  b: 1\n---\n  $0', 'key  []'],
  ['a: |\n  text: more\nb:\n  $0', 'key b []'],
  ['a: |\n  text: $0', undefined],
  ['a: |\n  text\n  $0', undefined],
  ['a: b # $0', undefined],
  ['a:\n  # c$0', undefined],
  ['a:$0', undefined],
])('%j', (marked, expected) => expect(placeIn(marked)).toBe(expected));

test('finds the same paths as a YAML parser, in any valid document', () => {
  const key = fc.stringMatching(/^[a-z][a-z ./-]{0,5}[a-z]$/);
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc
        .oneof(fc.string(), fc.constantFrom('a\nb: c\n', '- x', '# y', 1))
        .filter((leaf) => !`${leaf}`.includes('{{')),
      fc.array(tie('value'), { minLength: 1, maxLength: 3 }),
      fc.dictionary(key, tie('value'), { maxKeys: 3 }),
    ),
  }));
  const pathsIn = (node, path) => {
    const entries = isMap(node)
      ? node.items.map((pair) => [pair.key.value, pair.value])
      : isSeq(node)
        ? [...node.items.entries()]
        : [];
    return [path, ...entries.flatMap(([step, child]) => pathsIn(child, [...path, step]))];
  };
  const style = fc.record({
    indentSeq: fc.boolean(),
    collectionStyle: fc.constantFrom('block', 'flow'),
  });
  fc.assert(
    fc.property(fc.dictionary(key, value), style, (data, options) => {
      const text = `top:\n${stringify(data, { ...options, lineWidth: 0 }).replace(/^/gm, '  ')}`;
      const found = descendants(new Syntax('/f', text).parts).map(pathOf);
      expect(found).toEqual(pathsIn(parseDocument(text).contents, []));
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('reads 50,000 nested brackets, dashes and open comments', () => {
  for (const text of [`a: ${'['.repeat(50_000)}`, '- '.repeat(50_000), '{{/*'.repeat(50_000)]) {
    const depths = descendants(new Syntax('/f', text).parts).map((node) => pathOf(node).length);
    expect(depths.reduce((a, b) => Math.max(a, b))).toBeLessThan(200);
  }
});

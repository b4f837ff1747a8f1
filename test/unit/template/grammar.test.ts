import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createRegistry } from 'vscode-tmgrammar-test/dist/common/index.js';
import { root } from '../../rig/files';

const { contributes } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const [{ scopeName, path }] = contributes.grammars;
const grammar = await createRegistry([{ scopeName, path: join(root, path) }]).loadGrammar(
  scopeName,
);

/** The innermost scope of each `«marked»` stretch, which must lie within one token. */
function scopesOf(marked: string): string[] {
  let state: Parameters<NonNullable<typeof grammar>['tokenizeLine']>[1] = null;
  return marked.split('\n').flatMap((line) => {
    const { tokens, ruleStack } = grammar!.tokenizeLine(line.replace(/[«»]/g, ''), state);
    state = ruleStack;
    return [...line.matchAll(/«(.*?)»/g)].map(({ 1: text, index }, count) => {
      const start = index - 2 * count;
      const token = tokens.find(({ endIndex }) => endIndex > start)!;
      return token.endIndex >= start + text!.length ? token.scopes.at(-1)! : 'split';
    });
  });
}

const SCOPES = {
  key: 'entity.name.tag.yaml',
  plain: 'string.unquoted.plain.yaml',
  double: 'string.quoted.double.yaml',
  single: 'string.quoted.single.yaml',
  block: 'string.unquoted.block.yaml',
  comment: 'comment.line.number-sign.yaml',
  number: 'constant.numeric.yaml',
  constant: 'constant.language.yaml',
  dash: 'punctuation.definition.block.sequence.item.yaml',
  alias: 'variable.other.alias.yaml',
  marker: 'entity.other.document.begin.yaml',
  braces: 'punctuation.section.embedded.go-template',
  keyword: 'keyword.control.go-template',
  function: 'support.function.go-template',
  field: 'variable.other.property.go-template',
  variable: 'variable.other.go-template',
  text: 'string.quoted.double.go-template',
  raw: 'string.quoted.raw.go-template',
  note: 'comment.block.go-template',
};

test.each([
  [
    'plain YAML',
    '«---»\n«a»: «1»\n«-» «b c»: «true» #« x»\n  d: «http://x#y»\n  e: &«f» «1.2.3»',
    'marker key number dash key constant comment plain alias plain',
  ],
  [
    'an action',
    '«{{-» «range» «$i», $x := «.Values».a | «default» "«x»" «-}}»',
    'braces keyword variable field function text braces',
  ],
  [
    'quotes inside a double-quoted string',
    'a: "«x »{{ «env» "«B»" }}« y»"\n«b»: 1',
    'double function text double key',
  ],
  [
    'a single-quoted string',
    "a: '{{ «.Release».Name }}«-it»''«s»'\n«b»: 1",
    'field single single key',
  ],
  [
    'an action in a comment',
    '#« see »{{ «.Values».a }}« too»\n«b»: 1',
    'comment field comment key',
  ],
  ['an action in a key', '«a-»{{ «printf» "«x: y»" }}«-b»: «c»', 'key function text key plain'],
  ['a quoted key', '«"a: b"»: «1»\n"{{ «.a» }}": «c»', 'key number field plain'],
  ['a colon inside an action, which makes no key', '- «a»{{ printf "«x: y»" }}', 'plain text'],
  [
    'a block scalar',
    '«a»: |\n«  b: # c»\n{{- «if» .x }}\n«  "d »{{ «.e» }}\n\n«  f»\n{{- end }}\n«g»: 1',
    'key block keyword block field block key',
  ],
  [
    'a block scalar in a list item',
    '  - «a»: >-\n«      b: 1»\n    «c»: |\n{{ «.d» | indent 6 }}\n    «e»: 1\n  - |\n«    f: 1»\n  - «g»',
    'key block key field key block plain',
  ],
  [
    'flow collections',
    'a: { «b»: {{ «.c» }}, «d»: [«e», "«f»", «2»] }\n«g»: 1',
    'key field key plain double number key',
  ],
  ['a template comment over lines', '{{/*« a: }}»\n«b: "»\n*/}}\n«c»: 1', 'note note key'],
  ['braces in a raw string', 'a: {{ `«{{ .Release.Name }}»` «}}»\n«b»: 1', 'raw braces key'],
  [
    'an action over lines',
    '{{ $a := «dict»\n  "«b»" «.c»\n«}}»\n«d»: 1',
    'function text field braces key',
  ],
  [
    'an action that is still being typed',
    'a: {{ «.Values».\n«b»: {{ get "x\n- «c»: «1»',
    'field key key number',
  ],
  ['an apostrophe after an action', "a: {{ .b }}«'s»\n«c»: 1", 'plain key'],
  [
    'a choice of strings',
    'a: {{ if .b }}"«c»"{{ «else» }}"«d»"{{ end }}\n«e»: 1',
    'double keyword double key',
  ],
])('colours %s', (_, marked, expected) => {
  expect(scopesOf(marked)).toEqual(
    expected.split(' ').map((name) => SCOPES[name as keyof typeof SCOPES]),
  );
});

test('templated files are a language of their own, which YAML formatters do not claim', () => {
  const [language] = contributes.languages;
  expect(language).toMatchObject({ id: 'helmfile', extensions: ['.yaml.gotmpl', '.yml.gotmpl'] });
  expect(contributes.configurationDefaults['[helmfile]']['editor.formatOnSave']).toBe(false);
  const { comments, brackets } = JSON.parse(
    readFileSync(join(root, language.configuration), 'utf8'),
  );
  expect(comments).toEqual({ lineComment: '#', blockComment: ['{{/*', '*/}}'] });
  // As a pair of its own, `}}` would be painted as a stray bracket in `{a: {b: 1}}`.
  expect(brackets.flat()).toEqual([...'{}[]()']);
});

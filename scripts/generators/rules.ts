import { rules } from '../../server/src/rules';

export const path = 'docs/rules.md';

export function generate(): string {
  const table = rules.map(
    ({ code, severity, summary, isOffByDefault }) =>
      `| [\`${code}\`](#${code}) | ${isOffByDefault ? 'off' : severity} | ${summary} |`,
  );
  return [
    INTRODUCTION,
    ['| Code | Severity | Meaning |', '| --- | --- | --- |', ...table].join('\n'),
    '## The rules',
    EXAMPLES,
    ...rules.map(section),
  ].join('\n\n');
}

const INTRODUCTION = `<!-- Generated from server/src/rules by \`npm run generate\`. -->

# Rules

An **error** means that helmfile or Helm would fail there. A **warning** means that it would run, but
probably not as meant. A fault that holds in only some environments names them. Nothing is reported
that depends on an unknown, such as the output of \`exec\`, and no message shows a value that came from
an OS variable or from under a key like \`password\`.

## Changing or silencing a rule

| To | Write |
| --- | --- |
| Change a rule in the editor | \`"helmfileWorkspace.rules": { "unknown-repository": "off" }\` |
| Change a rule on the command line | \`helmfile-ls check --rule unknown-repository=error\` |
| Silence one line | \`# helmfile-ls: ignore missing-file\` at its end, or alone on the line above |
| Silence one line of a template | The same, or \`{{/* helmfile-ls: ignore missing-env */}}\` |

The levels are \`error\`, \`warning\`, \`information\`, \`hint\` and \`off\`. A comment takes several codes
with commas between them, and silences every rule if it names none. A reason may follow after \`--\`.

## Overview`;

const EXAMPLES = 'In the examples, `./chart` is a local chart that exists.';

function section({ code, summary, explanation, example }: (typeof rules)[number]): string {
  const files = Object.entries(example).map(
    ([name, text]) => `\`\`\`text\n# ${name}\n${text}\`\`\``,
  );
  return [`### ${code}`, summary, explanation, ...files].join('\n\n');
}

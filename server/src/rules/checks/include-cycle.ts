// The rule `include-cycle`, with its explanation, its example and its check.
import { atFault, type Rule } from '../core/rule';
import { quoteCycle } from '../core/wording';

export const includeCycle: Rule = {
  code: 'include-cycle',
  severity: 'error',
  summary: 'A state file includes itself, directly or through others.',
  explanation: `helmfile refuses a file that includes itself, and never ends on files that include
each other. A glob or a folder under \`helmfiles\` may match the including file by accident, and an
item without a \`path\` means the file's own folder.`,
  example: {
    'helmfile.yaml': `helmfiles:
  - ./*.yaml
`,
  },
  *check(context) {
    for (const { fault } of context.faultsOf('include-cycle')) {
      const names = fault.files.map((file) => context.nameOf(file));
      yield {
        ...atFault(fault),
        message:
          names.length > 2
            ? `These files include each other, so helmfile never ends: ${quoteCycle(names)}. Remove one of the items.`
            : 'This item leads back to its own file, which helmfile refuses. Give it a path that leaves the file out.',
        related: context.visits
          .filter(({ state, parent }) =>
            [state, parent?.state].every((each) => each && fault.files.includes(each.file)),
          )
          .flatMap(({ include }) => include ?? [])
          .map(({ reference }) => ({
            span: reference.path.origin,
            message: 'The cycle goes through here.',
          })),
      };
    }
  },
};

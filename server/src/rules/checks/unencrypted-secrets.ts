// The rule `unencrypted-secrets`, with its explanation, its example and its check.
import { isSecretKey } from '../../../../common/src/secrets';
import {
  protectionOf,
  readSecretsFile,
  releasePaths,
  unknownConditionOnItem,
  type PathReference,
  type Protection,
} from '../../state';
import { clearValuesProblem, type Problem } from '../analysis/secrets';
import type { RuleContext } from '../core/context';
import type { Rule, RuleFinding } from '../core/rule';
import { quote, quoteAll } from '../core/wording';

export const unencryptedSecrets: Rule = {
  code: 'unencrypted-secrets',
  severity: 'error',
  keepsSeverityInOrphans: true,
  summary: 'A file under `secrets` is not encrypted, or not in a way that helm-secrets can read.',
  explanation: `helm-secrets refuses a file that sops has not encrypted, even an empty one, and reads
only sops's YAML, JSON and binary forms. sops refuses a file to which a value was added in clear,
unless the file's \`encrypted_regex\`, \`unencrypted_suffix\` or the like leaves that key out. A file
that holds only references for another backend, such as \`ref+vault://…\` or \`!vault …\`, is fine.
Other values beside them get a warning, and a password or a token an error. Nothing is reported under \`HELM_SECRETS_BACKEND=noop\`. It is a warning for a release that no sync installs.`,
  example: {
    'helmfile.yaml': `releases:
  - name: web
    chart: ./chart
    secrets:
      - secrets.yaml
`,
    'secrets.yaml': 'password: open-sesame\n',
  },
  *check(context) {
    const backend = backendOf(context);
    if (backend === 'noop') return;
    for (const reference of context.references()) yield* inFiles(context, reference, backend);
    const deployed = new Set(context.deployed.map(({ release }) => release));
    for (const { state } of context.visits) {
      for (const release of state.releases) {
        if (release.secrets.length === 0) continue;
        const isRead = deployed.has(release);
        for (const entry of release.secrets) {
          if (entry.kind !== 'inline' || entry.node.kind !== 'map') continue;
          const { node } = entry;
          const problem = problemOf(protectionOf('', [node]), 'This item of `secrets`', backend);
          // The report quotes the line of a finding, so it stands at the name and not at the values.
          if (problem)
            yield findingOf(problem, release.declaration, isRead && !unknownConditionOnItem(node));
        }
        if (isRead) continue;
        for (const reference of releasePaths(context.load, state, release))
          for (const finding of inFiles(context, reference, backend))
            yield { ...finding, severity: 'warning' };
      }
    }
  },
};

/** The backend that helm-secrets would use. It is undefined where variables cannot be read. */
function backendOf({ load }: RuleContext): string | undefined {
  const { variables } = load.options;
  return variables && (variables.HELM_SECRETS_BACKEND || variables.HELM_SECRETS_DRIVER || 'sops');
}

function* inFiles(
  context: RuleContext,
  { role, path, files, remote }: PathReference,
  backend: string | undefined,
): Iterable<RuleFinding> {
  if (!role.endsWith('-secrets')) return;
  for (const file of files) {
    const read = readSecretsFile(context.load, file);
    if (!read) continue;
    const subject = remote ? path.value : context.nameOf(file);
    const problem = problemOf(read.protection, `The secrets file ${quote(subject)}`, backend);
    if (!problem) continue;
    const { related = [{ span: { file, start: 0, end: 0 }, message: 'This is the file.' }] } =
      problem;
    const isCertain = !unknownConditionOnItem(path.node);
    yield { ...findingOf({ ...problem, related }, path.origin, isCertain), subject };
  }
}

function findingOf(problem: Problem, span: RuleFinding['span'], isRead: boolean): RuleFinding {
  const { message, related, fails } = problem;
  return { span, message, related, severity: fails && isRead ? 'error' : 'warning' };
}

function problemOf(
  protection: Protection,
  holder: string,
  backend: string | undefined,
): Problem | undefined {
  const isSops = backend === 'sops';
  switch (protection.kind) {
    case 'none':
      return {
        message: `${holder} is not encrypted, so helm-secrets refuses it. Encrypt it with \`sops -e -i\` before you commit it. If it holds no secret, list it under \`values\`.`,
        // A backend of the user's own may know references that we do not.
        fails: isSops || backend === 'vals',
      };
    case 'sops':
      return clearValuesProblem(protection.clear, holder);
    case 'sops-damaged':
      return {
        message: `${holder} is not valid YAML, so sops cannot decrypt it. Restore it, and make the change with \`sops edit\`.`,
        fails: true,
      };
    case 'sops-dotenv':
    case 'sops-ini':
      return {
        message: `${holder} is in sops's ${protection.kind.slice('sops-'.length)} format, which helm-secrets cannot decrypt. Write it as YAML, and encrypt that.`,
        fails: isSops,
      };
    case 'references': {
      const secret = protection.clear.filter(({ path }) => isCredential(path.at(-1) ?? ''));
      // Another backend hands on what is in clear, and whoever chose one means it to.
      const clear = secret.length > 0 || !isSops ? secret : protection.clear;
      if (clear.length === 0) return undefined;
      const keys = quoteAll(new Set(clear.map(({ path }) => path.join('.'))), 'and', 3);
      return {
        message: `${holder} is not encrypted, and beside its references it has ${keys} in clear. Use a reference there too, or move what is no secret to \`values\`.`,
        fails: isSops && secret.length > 0,
      };
    }
    default:
      return undefined;
  }
}

/** Masking may err towards hiding, as with `labelKey`. An error needs a word that leaves no doubt. */
function isCredential(key: string): boolean {
  return isSecretKey(key) && /passw|passphrase|token|secret|(api|access|private).?key/i.test(key);
}

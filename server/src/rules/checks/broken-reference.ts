// The rule `broken-reference`, with its explanation, its example and its check.
import { posix } from 'node:path';
import { helmfileHas } from '../../../../common/src/capabilities';
import {
  entriesAlong,
  isKnownPiece,
  missingFileHandlerOf,
  readSecretsFile,
  resolveFrom,
  writtenValue,
  type FileReference,
  type ReferencePiece,
  type SecretsFile,
} from '../../state';
import { OpenMap } from '../../template';
import { folderOf, isInside } from '../../text/paths';
import type { YamlNode } from '../../yaml';
import {
  placeOfPiece,
  resolvedReferences,
  type ResolvedReference,
} from '../analysis/file-references';
import { allowForHooks } from '../analysis/hooks';
import { clearValuesProblem, type Problem } from '../analysis/secrets';
import type { RuleContext } from '../core/context';
import type { Rule, RuleFinding } from '../core/rule';
import { didYouMean, nearest, quote, quoteAll } from '../core/wording';
import { correction } from '../fixes/edits';
import { similarPath } from '../fixes/paths';

export const brokenReference: Rule = {
  code: 'broken-reference',
  severity: 'error',
  summary: 'A `ref+sops://` or `ref+file://` names a file or a key that is not there.',
  explanation: `The path starts from helmfile's working folder, and not from the values file. That is
the state file's folder, except where helmfile runs the files of a \`helmfile.d\` side by side. The keys
after \`#\` are separated by \`/\`, and are checked without decrypting anything. A missing key stops
helmfile 1.3 to 1.5, and any later one under \`HELMFILE_VALS_FAIL_ON_MISSING_KEY_IN_MAP=true\`. The others
go on with an empty value, which gets a warning. So does a missing file outside the working folder
that is named by an absolute path. A reference in state values counts once a template uses it.`,
  example: {
    'helmfile.yaml': `releases:
  - name: web
    chart: ./chart
    values:
      - motto: ref+file://texts.yml#/motto
`,
    'texts.yaml': 'motto: hello\n',
  },
  *check(context) {
    for (const resolved of resolvedReferences(context)) {
      const { reference, visit, release, isCertain } = resolved;
      const file = resolveFrom(context.load.options.files, visit.state.cwd, reference.path.text);
      const kind = context.load.options.files.stat(file);
      const isPlainText =
        reference.scheme === 'file' && reference.keys.length === 0 && !resolved.isPath;
      const read =
        kind === 'file' && !isPlainText ? readSecretsFile(context.load, file) : undefined;
      const isMissing = kind === 'missing' || kind === 'folder';
      const problem = isMissing
        ? missingFile(context, resolved, file, kind)
        : read &&
          (valuesAsPath(resolved, read) ??
            unreadableFile(context, reference, read) ??
            wrongKey(context, reference, read));
      if (!problem) continue;
      const { piece = reference.path, suggestion, fails, message, related } = problem;
      const span = placeOfPiece(context, resolved, piece);
      const finding: RuleFinding = {
        span,
        severity: fails && isCertain ? 'error' : 'warning',
        message: `${quote(reference.text)}: ${message}`,
        subject: reference.text,
        related,
        fixes: () => [correction(context, span, piece.text, suggestion)],
      };
      yield isMissing ? allowForHooks(finding, file, visit, release) : finding;
    }
  },
};

interface ReferenceProblem extends Problem {
  /** The piece at fault, if that is not the path. */
  readonly piece?: ReferencePiece;
  /** What most likely belongs in its place. */
  readonly suggestion?: string | undefined;
}

function missingFile(
  context: RuleContext,
  { reference, visit, origin }: ResolvedReference,
  file: string,
  kind: 'missing' | 'folder',
): ReferenceProblem {
  const { files, cwd: top } = context.load.options;
  const { cwd, folder } = visit.state;
  const name = quote(context.nameOf(file));
  if (kind === 'folder') return { message: `${name} is a folder, and no file.`, fails: true };
  const path = reference.path.text;
  // Such a file belongs to the machine that deploys, which may be another.
  if (file === path && !isInside(file, top))
    return { message: `there is no such file here, and helmfile fails without it.`, fails: false };

  const meant = [folder, folderOf(origin.file), top]
    .map((start) => resolveFrom(files, start, path))
    .find((other) => files.stat(other) === 'file');
  const suggestion = meant ? posix.relative(cwd, meant) : similarPath(context, path, file);
  const start =
    meant || !suggestion
      ? ` The path starts from helmfile's working folder, which is ${quote(context.nameOf(cwd))} here.`
      : '';
  const message = `the file ${name} does not exist.${start}${didYouMean(suggestion)}`;
  return { message, suggestion, fails: true };
}

function valuesAsPath(
  { reference, isPath, visit, release }: ResolvedReference,
  { documents }: SecretsFile,
): ReferenceProblem | undefined {
  if (!isPath || !release || reference.keys.length > 0 || documents[0]?.kind !== 'map')
    return undefined;
  const handler = writtenValue(missingFileHandlerOf(visit.state, release))?.value ?? 'Error';
  const list = reference.scheme === 'sops' ? 'secrets' : 'values';
  return {
    message: `helmfile takes the text of that file for a path, and not for values. List ${quote(reference.path.text)} itself under \`${list}\`.`,
    fails: handler === 'Error',
  };
}

function unreadableFile(
  context: RuleContext,
  { scheme, keys }: FileReference,
  { protection, span, documents, values }: SecretsFile,
): ReferenceProblem | undefined {
  const name = quote(context.nameOf(span.file));
  const { kind } = protection;
  if (kind === 'other-tool') return undefined;
  if (scheme === 'file') {
    if (kind.startsWith('sops') && keys.length > 0)
      return {
        message: `sops has encrypted ${name}, so this gives the ciphertext. Write \`ref+sops://\`.`,
        fails: false,
      };
    if (keys.length === 0 || !(values instanceof OpenMap) || documents[0]?.kind === 'map')
      return undefined;
    const message = `${name} is not a YAML or JSON map, so it has no keys. Leave out what follows \`#\` to get its text.`;
    return { message, fails: true };
  }
  if (protection.kind === 'sops') return clearValuesProblem(protection.clear, name);
  if (kind === 'none' || kind === 'references') {
    const message = `${name} is not encrypted, so sops refuses it. Encrypt it with \`sops -e -i\` before you commit it, or write \`ref+file://\` if it holds no secret.`;
    return { message, fails: true };
  }
  if (kind === 'sops-damaged')
    return { message: `${name} is not valid YAML, so sops cannot decrypt it.`, fails: true };
  if (kind === 'sops-binary' || keys.length === 0) return undefined;
  const message = `keys are looked up only in YAML and JSON, and ${name} is in sops's ${kind.slice('sops-'.length)} format.`;
  return { message, fails: true };
}

function wrongKey(
  context: RuleContext,
  reference: FileReference,
  { protection, span, documents, values }: SecretsFile,
): ReferenceProblem | undefined {
  const { keys, format, scheme } = reference;
  const isOpaque = protection.kind === 'other-tool' || values instanceof OpenMap;
  if (keys.length === 0 || isOpaque || format === 'binary') return undefined;
  const { helmfileVersion, variables } = context.load.options;
  const isStrict = helmfileHas(helmfileVersion, 'referencesNeedScalars');
  const takesAnyValue = helmfileHas(helmfileVersion, 'referencesGiveAnyValue');
  const name = quote(context.nameOf(span.file));
  const entries = entriesAlong(reference, documents[0]);
  const last = entries.at(-1);
  const holder = last?.value ?? documents[0];
  const reached = quote(entries.map(({ key }) => key.text).join('/'));
  const related = [
    last
      ? { span: last.key.origin, message: `${reached} is here.` }
      : { span: { ...span, end: span.start }, message: 'This is the file.' },
  ];
  const outcome = (fails: boolean) => ({
    fails,
    related,
    note: fails ? '' : ' helmfile goes on with an empty value.',
  });

  const piece = keys[entries.length];
  if (!piece) {
    if (takesAnyValue || !holder || holder.kind === 'scalar') return undefined;
    const { note, ...rest } = outcome(isStrict && holder.kind === 'list');
    const message = `${reached} is a ${holder.kind} in ${name}, and this helmfile fetches only single values.${note}`;
    return { ...rest, piece: keys.at(-1), message };
  }
  if (!isKnownPiece(piece.text)) return undefined;
  if (last && holder?.kind !== 'map') {
    const { note, ...rest } = outcome(isStrict || takesAnyValue);
    const message = `${reached} is not a map in ${name}, so nothing can follow it.${note}`;
    return { ...rest, piece, message };
  }

  const known = keysOf(holder).filter((key) => last ?? (scheme !== 'sops' || key !== 'sops'));
  const dotted = piece.text.includes('.') && known.includes(piece.text.split('.')[0] ?? '');
  const suggestion = dotted ? piece.text.replaceAll('.', '/') : nearest(piece.text, known);
  const failsOnMissing = /^(1|t|true)$/i.test(
    variables?.HELMFILE_VALS_FAIL_ON_MISSING_KEY_IN_MAP?.trim() ?? '',
  );
  const { note, ...rest } = outcome(isStrict || (takesAnyValue && failsOnMissing));
  let advice = didYouMean(suggestion) || (known.length > 0 ? ` It has ${quoteAll(known)}.` : '');
  if (protection.kind === 'sops-binary')
    advice = ' sops has encrypted it as one text, under `data`.';
  const message = `${name} has no key ${quote(piece.text)}${last ? ` under ${reached}` : ''}.${advice}${note}`;
  return { ...rest, piece, suggestion, message };
}

function keysOf(node: YamlNode | undefined): string[] {
  return node?.kind === 'map' ? node.entries.map(({ key }) => key.text) : [];
}

// The functions that look outside the template: at files, OS variables, programs and the network.
import { secretReference } from '../../../../common/src/secrets';
import { spanOf } from '../../text/spans';
import { descend, spend } from '../budget';
import type { Call } from '../context/call';
import { checkLimit, TemplateError } from '../faults';
import type { FolderEntry } from '../host';
import { Unknown, unknownInText } from '../unknown';
import {
  compareText,
  mapLike,
  stringsOrNil,
  Struct,
  typedList,
  type Value,
  type ValueMap,
} from '../values';
import { computes, inspects, known, rearranges, type Functions } from './definition';
import { cleanPath } from './paths';

export const sprigExternalFunctions: Functions = {
  env: computes('name:string -> string', 'Gives an OS variable, or "".', variable),
  expandenv: computes(
    'text:string -> string',
    'Replaces `$NAME` and `${NAME}` with OS variables.',
    (text, call) => {
      let isSensitive = false;
      const expanded = text.replace(
        /\$(?:\{([^}]{0,500})\}|([*#$@!?\d-]|\w+)|\{)/g,
        (_, braced?: string, bare?: string) => {
          const name = braced ?? bare;
          const value = name ? variable(name, call) : '';
          if (value instanceof Unknown) return value.placeholder();
          isSensitive ||= value !== '';
          return value;
        },
      );
      if (isSensitive) call.context.sensitivity.mark(expanded);
      return expanded;
    },
  ),
  getHostByName: computes('host:string -> string', 'Looks up an address in the DNS.', (_, call) =>
    call.unknown('`getHostByName` asks the network'),
  ),
};

export const externalFunctions: Functions = {
  requiredEnv: computes(
    'name:string -> string',
    'Gives an OS variable, or stops helmfile if it is unset or empty.',
    (name, call) => {
      const value = variable(name, call);
      if (value !== '' || call.context.options.lenient) return value;
      throw new TemplateError(`The variable ${name} is not set.`, {
        kind: 'missing-env',
        name: call.context.sensitivity.mask(name, [name]),
      });
    },
  ),
  exec: inspects(
    'program:string arguments:list input:string... -> string',
    'Runs a program, and gives what it prints.',
    (program, args, _, call) => execute(program, args, call),
  ),
  envExec: inspects(
    'variables:map program:string arguments:list input:string... -> string',
    'Runs a program with extra OS variables, and gives what it prints.',
    (variables, program, args, _, call) => execute(program, [...variables.values(), ...args], call),
  ),
  fetchSecretValue: inspects(
    'reference:string -> string',
    'Fetches the secret that a `ref+...` address names.',
    fetchSecret,
  ),
  expandSecretRefs: rearranges(
    'map:map -> map',
    'Gives a copy of a map with every `ref+...` string fetched.',
    (map, call) => expandSecrets(map, call, 0),
  ),
  readFile: computes('path:string -> string', 'Gives the text of a file.', readFile),
  readDir: computes(
    'path:string -> list',
    'Lists the paths of the files in a folder.',
    (path, call) => {
      const files = entriesOf(path, call).filter(({ isFolder }) => !isFolder);
      const paths = files.map(({ name }) => cleanPath(`${path || '.'}/${name}`));
      return stringsOrNil(paths);
    },
  ),
  readDirEntries: computes(
    'path:string -> list',
    "Lists a folder's entries, each with `.Name` and `.IsDir`.",
    (path, call) => {
      return typedList(
        '[]fs.DirEntry',
        entriesOf(path, call).map((entry) => new DirEntry(entry, call)),
      );
    },
  ),
  isFile: computes(
    'path:string -> bool',
    'Tells whether a path is a file.',
    (path, call) => kindAt(path, call) === 'file',
  ),
  isDir: computes(
    'path:string -> bool',
    'Tells whether a path is a folder.',
    (path, call) => kindAt(path, call) === 'folder',
  ),
};

function variable(name: string, { context }: Call): string | Unknown {
  const value = context.host.env(name) ?? '';
  context.sensitivity.mark(value);
  return value;
}

/** Whether a function that runs a program or reads a file does so. It throws where that is forbidden. */
function mayReachOut({ context }: Call): boolean {
  const { insecureDisabledBy, lenient, skipsInsecure } = context.options;
  if (insecureDisabledBy) throw new TemplateError(`${insecureDisabledBy} forbids it`);
  return !lenient && !skipsInsecure;
}

function execute(program: string, texts: Value[], call: Call): Value {
  const { context } = call;
  if (!mayReachOut(call)) return '';
  if (texts.some((text) => typeof text !== 'string' && !(text instanceof Unknown))) {
    throw new TemplateError('every argument and variable must be a string');
  }
  if (unknownInText(program) || context.sensitivity.holds(program))
    return call.unknown(`\`${call.name}\` runs a program`);
  if (!context.programs.has(program))
    context.programs.set(program, { name: program, span: spanOf(context.place(call.span)) });
  return call.unknown(`\`${call.name}\` runs ${program}`);
}

function fetchSecret(text: string, call: Call): Value {
  if (!secretReference.test(text)) return known(text);
  const { context } = call;
  const span = spanOf(context.place(call.span));
  context.references.push({ text, span, certain: context.unknownConditions === 0 });
  return call.unknown(`\`${call.name}\` fetches a secret`, 'fetched-secret');
}

function expandSecrets(value: Value, call: Call, depth: number): Value {
  descend(depth);
  if (typeof value === 'string') return unknownInText(value) ?? fetchSecret(value, call);
  if (Array.isArray(value)) return value.map((item) => expandSecrets(item, call, depth + 1));
  if (!(value instanceof Map)) return value;
  const copy: ValueMap = call.made(mapLike(value));
  for (const [key, item] of value) copy.set(key, expandSecrets(item, call, depth + 1));
  return copy;
}

/** What a look at the disk costs, in steps. */
const stepsPerLook = 100;

function readFile(path: string, call: Call): Value {
  const { context } = call;
  if (!mayReachOut(call)) return '';
  spend(stepsPerLook);
  const found = context.host.readFile(path);
  if (found instanceof Unknown) return found;
  if (!found)
    throw new TemplateError(`There is no file "${path}" to read.`, { kind: 'missing-file', path });
  const { file, text } = found;
  checkLimit('string', text.length);
  const via = [
    { kind: 'include', span: spanOf(context.place(call.span)) } as const,
    ...(context.via ?? []),
  ];
  const whole = { start: 0, end: text.length };
  const piece = { ...whole, source: { file, ...whole }, literal: true, via, sensitive: false };
  return context.remember({ text, pieces: text === '' ? [] : [piece], unknownRegions: [] });
}

function entriesOf(path: string, call: Call): FolderEntry[] {
  if (!mayReachOut(call)) return [];
  const entries = call.context.host.readDir(path);
  if (!entries)
    throw new TemplateError(`There is no folder "${path}" to list.`, {
      kind: 'missing-file',
      path,
    });
  const listed = entries instanceof Unknown ? known<Unknown>(entries) : entries;
  spend(stepsPerLook + listed.length * 10);
  return listed.toSorted((a, b) => compareText(a.name, b.name));
}

function kindAt(path: string, { context }: Call): Value {
  spend(stepsPerLook);
  return known(context.host.stat(path) ?? null);
}

class DirEntry extends Struct {
  constructor(
    private readonly entry: FolderEntry,
    call: Call,
  ) {
    const Info = call.unknown("a file's size, mode and time are not read");
    const Type = entry.isFolder ? 'd---------' : '----------';
    super('*os.unixDirent', { Name: entry.name, IsDir: entry.isFolder, Type, Info });
  }

  override text(): string {
    return this.entry.isFolder ? `d ${this.entry.name}/` : `- ${this.entry.name}`;
  }

  override encoded(): Value {
    return new Map();
  }
}

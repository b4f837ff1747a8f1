// Generates templates over the values of test/oracle/template/compare.ts. None reaches outside.
import { stateFunctions, templateFunctions } from '../../server/src/template/functions/table';
import type { Random } from './random';

/** Those that use the clock, chance, a process or the network, and those with no fixed order. */
const VARYING =
  /^(?:exec|envExec|getHostByName|fetchSecretValue|expandSecretRefs|now|ago|rand.*|gen.*|shuffle|uuidv4|bcrypt|htpasswd|derivePassword|encryptAES)$/;
/** Their result has no fixed order, or tells of the folder or the variables of the real process. */
const BY_HAND =
  /^(?:keys|values|readFile|readDir|readDirEntries|isFile|isDir|expandenv|env|requiredEnv)$/;

export const DETERMINISTIC = [...templateFunctions().values()]
  .filter(({ name, source }) => source !== 'Helm' && !VARYING.test(name))
  .map(({ name }) => name);

export const GENERATED = DETERMINISTIC.filter((name) => !BY_HAND.test(name));

const words = (text: string) => text.trim().split(/\s+/);

const PIECES = [
  ...words(`a b Z foo Bar HTTP x1 2 10 0 007 é Ü ß 日本 😀 _ - . / : , # ' " \\ % $ & < = * ( [ {`),
  ' ',
  ' ',
  '  ',
  '\n',
  '\t',
  ': ',
];
const SCALARS = [
  '',
  ...words(
    `1 -7 0x1F 010 1.0 1.50 1e3 .5 1_000 true yes null ~ 2020-01-02 1:30 9223372036854775808 a/b/../c.txt /a//b/ aGk= NBUQ====`,
  ),
];
const VERSIONS = words(
  '1.2.3 v1.2 1 0.0.3 0.2.5 2.0.0 1.3.0-alpha.1 1.2.3-2 1.2.3+build 01.2.3 1.2.3-01 1.2.3.4 0.0.0',
);
const DURATIONS = words('1h -1.5h 2h10m 90s 1d 400h 10000h 0 1m0.5s .5s 95');
const LAYOUTS = [
  '2006-01-02',
  'Jan _2 15:04:05',
  '2006-01-02T15:04:05Z07:00',
  'Monday, 2-January-06 3:04PM MST',
  '002 .000 -0700',
];
const TIMES = [
  '2021-03-04',
  'Mar  4 05:06:07',
  '2021-03-04T05:06:07+01:30',
  '2021-02-30',
  'Friday, 5-March-21 1:02PM UTC',
  '2021-03-04T05:06:07.25Z',
];
const PATTERNS = words(
  String.raw`a+ a* (a)(b)? ^. .$ \d+ \w* [^a-z] (?i)bar (?P<n>\w) \b \s* x|  (?m)^ \pL+ ( a{2} (?=a) . [[:alpha:]]+`,
);
const REPLACEMENTS = words('$1 ${1}x $1x $n $$ $ - $0$0 ${2}');
const URL_PIECES = words(
  'https:// http://u:p%40@ oci: // example.com :8080 [::1] /a /b%20c ?q=1&r #top %zz @ a:b é',
);
const DOCUMENTS = [
  'a: 1',
  '{"a": [1, 2.5, null], "b": "<"}',
  '[1, "x"]',
  '- a\n- b: c',
  'a: &x {b: 1}\nc: {<<: *x}',
  'a: |\n  b\n',
  'a: 1\na: 2',
  '"\\u00e9"',
  'a: [',
  '',
];
const NUMBERS = [
  ...words(
    `0 1 2 3 -4 10 255 1.5 2.5 -0.125 0.1 3.0 1e6 1e21 1e-7 123456.789 9223372036854775807 'a' "12" "1.5"`,
  ),
  '(add1 1)',
];
const KEYS = words('a b c zero none empty nested a.b a.c a.x nested.a.b _0');
const FIELDS = words(
  'nothing count ratio flag word blank items nested.a.b nested.a.c nested.zero missing',
);

export class TemplateGenerator {
  private variables: string[] = [];

  constructor(private readonly random: Random) {}

  /** One call of a function, with its result printed so that its type shows. */
  call(name = this.random.pick(GENERATED)): string {
    return `{{ $r := ${this.invocation(name, 2)} }}{{ typeOf $r }} {{ $r }} {{ toJson $r }}`;
  }

  /** A template with blocks, variables and trim markers. */
  template(): string {
    this.variables = [];
    const definition = `{{ define "own" }}${this.body(1, false)}{{ end }}`;
    return (
      definition +
      this.body(3, false).replaceAll('"greet"', () => this.random.pick(['"greet"', '"own"']))
    );
  }

  private body(depth: number, inLoop: boolean): string {
    const size = this.variables.length;
    const text = this.random.several(1, 4, () => this.statement(depth, inLoop)).join('');
    this.variables.length = size;
    return text;
  }

  private statement(depth: number, inLoop: boolean): string {
    const { random } = this;
    const action = (text: string) =>
      `{{${random.pick(['', ' ', '- '])}${text}${random.pick(['', ' ', ' -'])}}}`;
    const otherwise = (keyword?: string) => {
      const head = keyword && random.chance(40) ? `else ${keyword} ${this.safe()}` : 'else';
      return (random.chance(50) ? action(head) + this.body(depth - 1, inLoop) : '') + action('end');
    };
    switch (random.below(depth > 0 ? 12 : 8)) {
      case 0:
      case 1:
        return random.pick([' ', '\n', ' x ', 'a: b\n', '\t\r\n', '}', 'é']);
      case 2:
        return action(this.safe());
      case 3:
        return action(
          `${this.safe()} | ${random.pick(['toYaml', 'quote', 'toJson', 'default 1', 'printf "%v"', 'not', 'and 1', 'or 0'])}`,
        );
      case 4: {
        const text = action(`$v${this.variables.length} := ${this.safe()}`);
        this.variables.push(`$v${this.variables.length}`);
        return text;
      }
      case 5:
        return this.variables.length > 0
          ? action(`${random.pick(this.variables)} = ${this.safe()}`)
          : '{{/* note */}}';
      case 6:
        return inLoop
          ? `${action(`if ${this.safe()}`)}${action(random.pick(['break', 'continue']))}{{end}}`
          : '{{- /* }} */ -}}';
      case 7:
        return action(`${random.pick(['template', 'include'])} "greet" ${this.safe()}`);
      case 8:
      case 9: {
        const keyword = random.pick(['if', 'with']);
        return (
          action(`${keyword} ${this.safe()}`) + this.body(depth - 1, inLoop) + otherwise(keyword)
        );
      }
      default: {
        const names = random.pick([[], ['$x'], ['$k', '$x']]);
        const subject = random.pick([
          this.list(1),
          this.map(1),
          '$.Values.nested',
          '(list)',
          '3',
          '$.Values.nothing',
        ]);
        this.variables.push(...names);
        const body = this.body(depth - 1, true);
        this.variables.length -= names.length;
        return (
          action(`range ${names.length > 0 ? `${names.join(', ')} := ` : ''}${subject}`) +
          body +
          otherwise()
        );
      }
    }
  }

  /** An operand that seldom fails, so that most templates run to their end. */
  private safe(): string {
    const { random } = this;
    if (this.variables.length > 0 && random.chance(30)) return random.pick(this.variables);
    return random.chance(15)
      ? `(${random.pick(['and', 'or'])} ${this.any(0)} ${this.any(0)})`
      : this.any(1);
  }

  private invocation(name: string, depth: number): string {
    const { random } = this;
    const args = (stateFunctions.get(name)?.parameters ?? []).flatMap(
      ({ name: role, type, variadic }) => {
        const make = () =>
          random.chance(4) ? this.any(depth) : this.argument(name, role, type, depth);
        return variadic ? random.several(name === 'dig' ? 3 : 0, 3, make) : [make()];
      },
    );
    if (args.length > 0 && random.chance(25)) return `${args.pop()} | ${[name, ...args].join(' ')}`;
    return [name, ...args].join(' ');
  }

  private argument(name: string, role: string, type: string, depth: number): string {
    const { random } = this;
    if (type === 'int') return String(random.pick([-3, -1, 0, 1, 1, 2, 3, 4, 5, 7, 9, 12]));
    if (type === 'float') return random.pick(['0.5', '0.2', '1']);
    if (type === 'bool') return random.pick(['true', 'false', '$.Values.flag']);
    if (type === 'map' || role === 'map') return this.map(depth);
    if (type === 'string') return JSON.stringify(this.textFor(name, role));
    if (/^lists?$/.test(role)) return this.list(depth);
    if (role === 'time')
      return random.pick([
        '$.Values.day',
        '(toDate "2006-01-02 15:04" "1969-12-31 23:59")',
        ...(/^(?:date|dateInZone|html)/.test(name) ? ['1600000000'] : []),
      ]);
    if (/duration|seconds/.test(role))
      return random.pick([JSON.stringify(random.pick(DURATIONS)), '(int64 7500)']);
    if (/^(?:get|dig|index)$/.test(name))
      return random.chance(50) ? this.map(depth) : JSON.stringify(random.pick(KEYS));
    return /number|more|bounds|^[ab]$/.test(role) && random.chance(80)
      ? this.number()
      : this.any(depth);
  }

  private textFor(name: string, role: string): string {
    const { random } = this;
    if (role === 'constraint')
      return random
        .several(1, 3, () => this.constraint())
        .join(random.pick([' ', ', ', ' || ', ' - ']));
    if (role === 'format') return random.several(1, 3, () => this.verb()).join(' ');
    if (role === 'url') return random.several(1, 5, () => random.pick(URL_PIECES)).join('');
    if (/^(?:key|keys|path)$/.test(role) && !/^(?:os|base|dir|clean|ext|isAbs)/.test(name))
      return random.pick(KEYS);
    const choices = {
      version: VERSIONS,
      pattern: PATTERNS,
      replacement: REPLACEMENTS,
      layout: LAYOUTS,
      duration: DURATIONS,
      zone: ['UTC', 'Europe/Paris', 'America/New_York', 'Nowhere', 'Local'],
      name: ['greet', 'twice', 'absent'],
      kind: ['string', 'int', 'map', 'slice', 'invalid', 'float64'],
      type: ['string', 'int', 'int64', '[]interface {}', '[]string'],
      text:
        name === 'semver'
          ? VERSIONS
          : /toDate/i.test(name)
            ? TIMES
            : /from/i.test(name)
              ? DOCUMENTS
              : undefined,
    }[role];
    if (choices) return random.pick(choices);
    return /separator|prefix|suffix|old|part|characters/.test(role)
      ? random.pick(['', ...PIECES])
      : this.text();
  }

  private constraint(): string {
    const { random } = this;
    const version = random.chance(50)
      ? random.pick(VERSIONS)
      : random.pick(words('* 1.x 1.2.x 0.x 0.0 0 1.2.* 1.2.0-0 2'));
    return random.pick(['', '', '=', '!=', '>', '<', '>=', '<= ', '~', '~>', '^', '^']) + version;
  }

  private verb(): string {
    const { random } = this;
    const letter = random.pick([...'vvssddqfegxXobcUtT%']);
    const flags = random.pick(['', '', '', '-', '+', '0', ' ', letter === 'v' ? '' : '#']);
    return `%${flags}${random.pick(['', '', '6', '*'])}${random.pick(['', '', '.2', '.0'])}${random.pick(['', '', '', '[1]'])}${letter}`;
  }

  private text(): string {
    const { random } = this;
    return random.chance(25)
      ? random.pick(SCALARS)
      : random.several(1, 7, () => random.pick(PIECES)).join('');
  }

  private number(): string {
    return this.random.pick(NUMBERS);
  }

  private list(depth: number): string {
    const { random } = this;
    if (random.chance(25))
      return random.pick(['$.Values.items', '(until 3)', '(splitList "," "b,a,,b")', '(list)']);
    return `(list ${random.several(1, 4, () => this.any(depth - 1)).join(' ')})`;
  }

  private map(depth: number): string {
    const { random } = this;
    if (random.chance(20))
      return random.pick(['(deepCopy $.Values.nested)', '(dict)', '(split "," "a,b")']);
    const key = () =>
      JSON.stringify(random.chance(80) ? random.pick(KEYS.slice(0, 3)) : this.text());
    return `(dict ${random.several(1, 3, () => `${key()} ${random.chance(30) && depth > 0 ? this.map(depth - 1) : this.any(depth - 1)}`).join(' ')})`;
  }

  private any(depth: number): string {
    const { random } = this;
    switch (random.below(depth > 0 ? 8 : 6)) {
      case 0:
      case 1:
        return JSON.stringify(this.text());
      case 2:
        return this.number();
      case 3:
        return `$.Values.${random.pick(FIELDS.slice(0, random.chance(10) ? undefined : -1))}`;
      case 4:
      case 5:
        return random.pick(['true', 'false', '""', '0', '1', '"a"', '(getOrNil "x" (dict))']);
      case 6:
        return this.list(depth);
      default:
        return this.map(depth);
    }
  }
}

// How a template function is declared: its signature, its description, and how it treats unknowns.
import type { Call } from '../context/call';
import type { Unknown } from '../unknown';
import { unknownOf, type Value, type ValueMap } from '../values';

/** What an implementation gets for each type that a signature can name. */
interface Types {
  any: Value;
  string: string;
  bool: boolean;
  int: number;
  float: number;
  map: ValueMap;
  list: Value[];
}

export interface Parameter {
  readonly name: string;
  readonly type: keyof Types;
  readonly variadic: boolean;
}

export function parameterLabel({ name, variadic }: Parameter): string {
  return name.toUpperCase() + (variadic ? '...' : '');
}

/**
 * How a function treats unknowns, and values from OS variables.
 *
 * - `computes`: an unknown anywhere in its arguments makes the result unknown, with no call.
 * - `formats`: it is called with placeholders, and passes them on in its text.
 * - `reshapes`: the same, and it keeps the source map of the text, unknown regions included.
 * - `rearranges`: it moves values, unknown or not, between lists and maps.
 * - `inspects`: it picks a value out or asks about one, and makes nothing from its content.
 */
type Handling = 'computes' | 'formats' | 'reshapes' | 'rearranges' | 'inspects';

export interface TemplateFunction {
  readonly parameters: readonly Parameter[];
  readonly result: string;
  readonly description: string;
  readonly handling: Handling;
  /** Set where it computes a text that is not empty from one that is not. */
  readonly keepsText?: true;
  readonly implementation: (...args: never[]) => Value;
}

/** The functions that a template may call, by name. */
export type FunctionTable = ReadonlyMap<string, TemplateFunction>;

export type Functions = Readonly<Record<string, TemplateFunction>>;

type Argument<Word> = Word extends `${string}:${infer Type extends keyof Types}...`
  ? Types[Type][]
  : Word extends `${string}:${infer Type extends keyof Types}`
    ? Types[Type]
    : never;

type Arguments<Signature> = Signature extends `-> ${string}`
  ? []
  : Signature extends `${infer Word} ${infer Rest}`
    ? [Argument<Word>, ...Arguments<Rest>]
    : never;

/** A signature reads `count:int words:string... -> string`; the implementation's types follow from it. */
function definer(handling: Handling) {
  return <Signature extends string>(
    signature: Signature,
    description: string,
    implementation: (...args: [...Arguments<Signature>, Call]) => Value,
  ): TemplateFunction => {
    const [words = '', result = ''] = signature.split('-> ');
    const parameters = [...words.matchAll(/(\w+):(\w+)(\.\.\.)?/g)].map(
      ([, name = '', type, dots]) => {
        return { name, type: type as keyof Types, variadic: dots !== undefined };
      },
    );
    const untyped = implementation as unknown as TemplateFunction['implementation'];
    return { parameters, result, description, handling, implementation: untyped };
  };
}

export const computes = definer('computes');
export const formats = definer('formats');
export const reshapes = definer('reshapes');
export const rearranges = definer('rearranges');
export const inspects = definer('inspects');

export const keepingText = (definition: TemplateFunction): TemplateFunction => ({
  ...definition,
  keepsText: true,
});

/** Thrown by a function that meets an unknown on which its whole result depends. */
export class UnknownResult extends Error {
  constructor(readonly unknown: Unknown) {
    super(unknown.reason);
  }
}

/** The value, unless it is unknown or partly so. */
export function known<T extends Value>(value: T): Exclude<T, Unknown> {
  const unknown = unknownOf(value);
  if (unknown) throw new UnknownResult(unknown);
  return value as Exclude<T, Unknown>;
}

/** Adds Sprig's `must` names, for functions that fail alike under either name. */
export function withMustForms(functions: Functions): Functions {
  const mustForms = Object.entries(functions).map(
    ([name, definition]): [string, TemplateFunction] => [
      `must${name.charAt(0).toUpperCase()}${name.slice(1)}`,
      definition,
    ],
  );
  return { ...functions, ...Object.fromEntries(mustForms) };
}

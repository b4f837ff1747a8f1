// Sprig's functions for defaults, conditions and questions about types.
import { TemplateError } from '../faults';
import { Unknown, unknownOfText } from '../unknown';
import { deepEqual, kindName, truth, typeName, type Value } from '../values';
import { negate } from './builtins';
import { computes, inspects, UnknownResult, type Functions } from './definition';

export const logicFunctions: Functions = {
  default: inspects(
    'fallback:any value:any... -> any',
    'Gives VALUE, or FALLBACK if VALUE is empty. A missing key fails before this runs: use `get`.',
    (fallback, [value = null]) => {
      const answer = truth(value);
      return answer instanceof Unknown ? answer : answer ? value : fallback;
    },
  ),
  empty: inspects(
    'value:any -> bool',
    'Tells whether a value is nil, false, zero, or has nothing in it.',
    (value) => negate(truth(value)),
  ),
  coalesce: inspects(
    'values:any... -> any',
    'Gives the first value that is not empty.',
    (values) => values.find((value) => truth(value) !== false) ?? null,
  ),
  all: inspects('values:any... -> bool', 'Tells whether no value is empty.', (values) =>
    negate(someIs(false, values)),
  ),
  any: inspects('values:any... -> bool', 'Tells whether some value is not empty.', (values) =>
    someIs(true, values),
  ),
  ternary: inspects(
    'then:any otherwise:any condition:bool -> any',
    'Gives THEN if the condition is true, else OTHERWISE.',
    (then, otherwise, condition) => (condition ? then : otherwise),
  ),
  fail: inspects('message:string -> string', 'Stops helmfile with a message.', (message) => {
    throw new TemplateError(message || 'The template calls `fail`.', { kind: 'refused' });
  }),
  typeOf: inspects(
    'value:any -> string',
    "Names a value's Go type, such as `int` or `[]interface {}`.",
    (value) => typeName(typed(value)),
  ),
  typeIs: inspects(
    'type:string value:any -> bool',
    'Tells whether a value has this Go type.',
    (type, value) => typeName(typed(value)) === typed(type),
  ),
  typeIsLike: inspects(
    'type:string value:any -> bool',
    'Tells whether a value has this Go type, or points to one that has.',
    (type, value) => [typed(type), `*${type}`].includes(typeName(typed(value))),
  ),
  kindOf: inspects(
    'value:any -> string',
    "Names a value's kind, such as `map`, `slice` or `string`.",
    (value) => kindName(typed(value)),
  ),
  kindIs: inspects(
    'kind:string value:any -> bool',
    'Tells whether a value is of this kind. That of nil is `invalid`.',
    (kind, value) => kindName(typed(value)) === typed(kind),
  ),
  deepEqual: computes(
    'a:any b:any -> bool',
    'Tells whether two values are the same in type and content.',
    (a, b) => deepEqual(a, b),
  ),
};

function someIs(wanted: boolean, values: Value[]): boolean | Unknown {
  const answers = values.map(truth);
  return answers.includes(wanted) || (answers.find((answer) => answer instanceof Unknown) ?? false);
}

/** The value, unless even its type is unknown. */
function typed<T extends Value>(value: T): T {
  const unknown = typeof value === 'string' ? unknownOfText(value) : value;
  if (unknown instanceof Unknown) throw new UnknownResult(unknown);
  return value;
}

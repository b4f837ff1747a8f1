// Collects the values that a load knows to be secret. It evaluates every release's values, so it is
// done only for a client that is about to show what helmfile or Helm printed.
import type { SecretPlace } from '../../../../common/src/protocol';
import {
  isDistinctive,
  isHarmlessVariable,
  isSecretVariable,
  secrecyBelow,
  type Secrecy,
} from '../../../../common/src/secrets';
import {
  placeOf,
  releaseValues,
  variablesReadBy,
  type Load,
  type LoadedRelease,
} from '../../state';
import type { Value, ValueMap } from '../../template';
import { knownText, secretPlacesIn } from './secret-places';

export interface FoundSecrets {
  values: string[];
  /** By the release's key. */
  places: Map<string, SecretPlace[]>;
}

/** With `only`, no other release's values are evaluated. */
export function findSecrets(load: Load, only?: LoadedRelease): FoundSecrets {
  const states = load.visits.map(({ state }) => state).filter(({ skipped }) => !skipped);
  const releases = states.flatMap((state) =>
    state.releases
      .filter((release) => !only || release === only)
      .map((release) => ({ release, ...releaseValues(load, state, release) })),
  );
  const leaves = new Leaves();
  for (const { values } of [...states, ...releases]) leaves.collect(values, 'ordinary');

  const names = releases.flatMap(({ release }) =>
    [release.name, release.namespace, release.kubeContext, release.chart, release.version].map(
      ({ value }) => value,
    ),
  );
  const shown = new Set([load.environment, ...names]);
  const read = variablesReadBy(load);
  const variables = read.filter(([, value]) => value !== '');
  const lacksVariable = read.some(([name, value]) => !value && !isHarmlessVariable(name));
  const byOrigin = variables
    .filter(([name, value]) =>
      isSecretVariable(name)
        ? isDistinctive(value, true)
        : isDistinctive(value, false) && !isHarmlessVariable(name) && !shown.has(value),
    )
    .map(([, value]) => value);
  const named = [...leaves.named].filter((text) => isDistinctive(text, true) && !shown.has(text));

  // A text that shows its source in clear is a secret only as far as that source is. One that a
  // function has made unrecognisable, such as a digest, is a secret of its own.
  const secrets = [...byOrigin, ...named];
  const harmless = variables
    .filter(([, value]) => value.length > 2 && !byOrigin.includes(value))
    .map(([, value]) => value.toLowerCase());
  const derived = [...leaves.derived].filter(
    (text) =>
      isDistinctive(text, false) &&
      !leaves.plain.has(text) &&
      !secrets.some((secret) => text.includes(secret)) &&
      !harmless.some((value) => text.toLowerCase().includes(value) || value.includes(text)),
  );

  // The places of these are told too, since an earlier revision holds what they were before.
  const fromOutside = [...byOrigin, ...derived, ...named.filter((text) => leaves.isUsed(text))];
  const secretsFiles = new Set(
    [...states.flatMap(({ valuesPaths }) => valuesPaths), ...releases.flatMap(({ paths }) => paths)]
      .filter(({ role }) => role.endsWith('-secrets'))
      .flatMap(({ files }) => files),
  );
  return {
    values: [...secrets, ...derived],
    places: new Map(
      releases.map(({ release, values }) => [
        release.key,
        secretPlacesIn(values, fromOutside, lacksVariable, secretsFiles),
      ]),
    ),
  };
}

/** Sorts the scalars of values by what is known of them. */
class Leaves {
  /** Under a secret-looking key. */
  readonly named = new Set<string>();
  /** Made by a template from an OS variable, or from a value under such a key. */
  readonly derived = new Set<string>();
  readonly plain = new Set<string>();
  /** States share most of their values, and a template can make a map hold itself. */
  private readonly seen = { ordinary: new Set(), secret: new Set(), reference: new Set() };

  collect(container: ValueMap | Value[], above: Secrecy): void {
    if (this.seen[above].has(container)) return;
    this.seen[above].add(container);
    for (const [key, value] of container.entries()) {
      // A list of variables has the telling word beside the value: `{name: DB_PASSWORD, value: x}`.
      const name = key === 'value' && container instanceof Map && container.get('name');
      const secrecy = secrecyBelow(above, typeof name === 'string' ? name : key);
      if (value instanceof Map || Array.isArray(value)) this.collect(value, secrecy);
      const text = knownText(value);
      if (text === undefined) continue;
      // Below a secret key, such as `auth`, stand user names and switches too.
      const isNamed = secrecyBelow('ordinary', typeof name === 'string' ? name : key) === 'secret';
      if (secrecy === 'secret' && isDistinctive(text, isNamed)) this.named.add(text);
      else (placeOf(container, key)?.sensitive ? this.derived : this.plain).add(text);
    }
  }

  /** Whether a template has put the text under a harmless key. */
  isUsed(secret: string): boolean {
    for (const text of this.derived) if (text.includes(secret)) return true;
    return false;
  }
}

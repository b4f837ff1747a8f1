// Seeded states that layer parts, documents, bases, values and templates in every way.
import { stringify } from 'yaml';
import { helmfileHas, isWithin } from '../../../common/src/capabilities';
import { keyAt, type KeyPath } from '../../../server/src/state/schema';
import { helmfileVersion } from '../../rig/tools';

export class Dice {
  constructor(private seed: number) {}

  below(bound: number): number {
    this.seed = (Math.imul(this.seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.seed / 2 ** 32) * bound);
  }

  pick<T>(...choices: T[]): T {
    return choices[this.below(choices.length)]!;
  }

  many<T>(least: number, most: number, make: (index: number) => T): T[] {
    return Array.from({ length: least + this.below(most - least + 1) }, (_, index) => make(index));
  }

  /** An object with about one in `odds` of the keys. */
  some(odds: number, makers: Record<string, () => unknown>): Record<string, unknown> {
    const chosen = Object.entries(makers).filter(() => this.below(odds) === 0);
    return Object.fromEntries(chosen.map(([key, make]) => [key, make()]));
  }
}

export function randomValues(dice: Dice, depth = 0): Record<string, unknown> {
  const scalar = () => dice.pick<unknown>(null, 0, 1, '', 'x', true, false, 1.5);
  const item = () => (dice.below(4) === 0 ? randomValues(dice, 2) : scalar());
  const value = () => {
    const kind = dice.below(depth < 2 ? 4 : 1);
    if (kind < 2) return kind === 0 ? scalar() : dice.many(0, 3, item);
    return randomValues(dice, depth + 1);
  };
  return dice.some(2, { a: value, b: value, c: value });
}

/** The state file is `NAME.yaml.gotmpl`, and all that it reads is in the folder `NAME`. */
export function layeredState(dice: Dice, name: string): Record<string, string> {
  const files: Record<string, string> = {};
  let count = 0;
  const file = (extension: string, text: string) => {
    const path = `${name}/${++count}.${extension}`;
    files[path] = text;
    return path;
  };
  const yaml = (value: unknown) => stringify(value, { lineWidth: 0 });
  const seen = (data: string) => `{{ toJson ${data} | sha1sum | trunc 6 | printf "h%s" }}`;
  const word = () => dice.pick('', 'p', 'q');
  const flag = () => dice.pick(true, false);
  const labels = () => dice.some(2, { k: word, l: word, m: () => 'x' });

  const valuesList = () =>
    dice.many(0, 3, () => {
      const values = randomValues(dice);
      const kind = dice.below(4);
      if (kind < 2) return values;
      if (kind === 2) return file('yaml', yaml(values));
      return file('yaml.gotmpl', yaml({ ...values, [`seen${count}`]: `_${seen('.Values')}` }));
    });
  const environment = () =>
    dice.some(2, {
      values: valuesList,
      kubeContext: word,
      ...(knows(['environments', 'default', 'mergeStrategy']) && {
        mergeStrategy: () => dice.pick('fallback', 'override', ''),
      }),
    });
  const releaseFields = (templates: string[]) => ({
    ...dice.some(3, {
      namespace: word,
      kubeContext: word,
      version: () => dice.pick('', '1.0.0'),
      installed: flag,
      installedTemplate: () => dice.pick('', 'true', 'false'),
      timeout: () => dice.pick(0, 5, 7),
      labels,
      needs: () => dice.many(0, 2, () => dice.pick('r1', 'p/r2', 'q/p/r1', '/r1')),
      values: () => dice.many(0, 2, () => `v${++count}.yaml`),
      valuesTemplate: () => dice.many(0, 1, () => `t${++count}.yaml`),
    }),
    inherit: dice.many(0, Math.min(2, templates.length), () => ({
      template: dice.pick(...templates),
      ...dice.some(4, { except: () => [dice.pick('labels', 'values', 'valuesTemplate')] }),
    })),
  });
  const releases = () =>
    dice.many(0, 3, () => ({ name: `r${++count}`, chart: 'r/c', ...releaseFields(['t', 'u']) }));
  const declarations = () => ({
    ...dice.some(2, {
      values: valuesList,
      commonLabels: () => ({ [`seen${++count}`]: `_${seen('.Values')}${seen(environmentData)}` }),
    }),
    ...dice.some(5, {
      namespace: word,
      kubeContext: word,
      ...(knows(['defaultInherit']) && {
        defaultInherit: () => dice.pick<unknown>('t', ['u', 't'], []),
      }),
      repositories: () => dice.many(0, 2, () => ({ name: `repository${++count}`, url: 'u' })),
      helmDefaults: () =>
        dice.some(2, {
          kubeContext: word,
          timeout: () => dice.pick(0, 9),
          args: () => dice.many(0, 1, () => `--a${++count}`),
        }),
      templates: () => dice.some(2, { t: () => releaseFields([]), u: () => releaseFields(['t']) }),
    }),
  });

  const stateText = (isBase: boolean): string => {
    const bases = () => dice.many(1, 2, () => file('yaml.gotmpl', stateText(true)));
    const early = () => ({
      ...(isBase ? {} : dice.some(2, { bases })),
      ...dice.some(2, { environments: () => dice.some(1, { default: environment }) }),
      ...declarations(),
    });
    const late = () => ({ ...declarations(), ...dice.some(2, { releases }) });
    const part = (make: () => object) =>
      dice.many(1, 2, () => yaml({ apiVersions: [], ...make() })).join('--- \n');
    const start = isBase
      ? []
      : [yaml({ templates: { t: releaseFields([]), u: releaseFields(['t']) } })];
    return [
      ...start,
      ...dice.many(1, 2, () => part(early)),
      ...dice.many(isBase ? 0 : 1, 2, () => part(late)),
    ].join('---\n');
  };
  return { [`${name}.yaml.gotmpl`]: stateText(false), ...files };
}

function knows(path: KeyPath): boolean {
  return isWithin(helmfileVersion, keyAt(path));
}

/** An older helmfile lets the maps of `.Environment.Values` and `.Defaults` leak into each other. */
const environmentData = helmfileHas(helmfileVersion, 'layeredValues')
  ? '.Environment'
  : '.Environment.KubeContext';

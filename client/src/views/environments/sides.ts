// Makes the masked sides on which a release's values or objects in two environments are compared.
import { isDeepStrictEqual } from 'node:util';
import type { GivenValues } from '../../../../common/src/environments-protocol';
import { parseManifest } from '../../cluster/model/manifest';
import type { KubeObject } from '../../cluster/model/objects';
import type { Origins } from '../../preview/masking';
import { objectSides, valuesSides, type DiffSides } from '../../preview/texts';
import { KnownSecrets } from '../../programs/known-secrets';
import { mapAt, textAt } from '../../util/untyped';
import { withoutEnvironment, type Declared } from './matching';

/** Load each deployment `withSecrets`. The left side comes first. */
export type Pair<More> = [Declared & More, Declared & More];

interface ComparedFile {
  path: string[];
  sides: (revealed: boolean) => DiffSides;
}

export function comparedValues(pair: Pair<{ values: GivenValues }>): ComparedFile {
  const [left, right] = pair;
  const origins = originsOf(pair);
  const parsed = ({ values }: typeof left) => mapAt(JSON.parse(values.json));
  return {
    path: [`${left.release.name} values.yaml`],
    sides(revealed) {
      const { before, after } = valuesSides(parsed(left), parsed(right), revealed, origins);
      return { before: headingOf(left) + before, after: headingOf(right) + after };
    },
  };
}

function headingOf({ deployment, values }: Declared & { values: GivenValues }): string {
  const caveat = '# Some values are unknown or could not be read, and may differ unseen.\n';
  return environmentLine(deployment.environment) + (values.isPartial ? caveat : '');
}

function environmentLine(environment: string): string {
  return `# ${environment.replace(/\s+/g, ' ')}\n`;
}

/**
 * The objects that differ, and how many manifests are no YAML, since they have both sides of an
 * unknown condition.
 */
export function comparedManifests(pair: Pair<{ manifests: string[] }>) {
  const [left, right] = [objectsOf(pair[0]), objectsOf(pair[1])];
  const origins = originsOf(pair, [...pair[0].manifests, ...pair[1].manifests]);
  const files = [...new Set([...left.objects.keys(), ...right.objects.keys()])].flatMap(
    (key): ComparedFile[] => {
      const [before, after] = [left.objects.get(key), right.objects.get(key)];
      const object = before ?? after;
      if (!object || isDeepStrictEqual(before, after)) return [];
      const sides = (revealed: boolean) => {
        const texts = objectSides({ before, after }, revealed, origins);
        const headed = (text: string | undefined, { deployment }: Declared) =>
          text && environmentLine(deployment.environment) + text;
        return { before: headed(texts.before, pair[0]), after: headed(texts.after, pair[1]) };
      };
      return [{ path: [`${object.kind} ${object.metadata.name}.yaml`], sides }];
    },
  );
  return { files, unread: Math.max(left.unread, right.unread) };
}

/** By a key that leaves out what the environment puts into an object's name and namespace. */
function objectsOf({ deployment, release, manifests }: Declared & { manifests: string[] }) {
  const objects = new Map<string, KubeObject>();
  let unread = 0;
  const plain = (text: string) => withoutEnvironment(text, deployment.environment);
  for (const manifest of manifests) {
    try {
      for (const object of parseManifest(`${manifest}\n`)) {
        const namespace = textAt(object.metadata, 'namespace');
        const elsewhere = namespace && namespace !== (release.namespace || 'default');
        let key = [
          object.kind,
          elsewhere ? plain(namespace) : '',
          plain(object.metadata.name),
        ].join('/');
        while (objects.has(key)) key += '\n';
        objects.set(key, object);
      }
    } catch {
      unread++;
    }
  }
  return { objects, unread };
}

/** What is secret in one environment is hidden on both sides. */
function originsOf(pair: Pair<unknown>, manifests: string[] = []): Origins {
  const known = new KnownSecrets(
    { env: {}, args: [] },
    {
      ...pair[0].deployment,
      releases: pair.map(({ release }) => release),
      secrets: pair.flatMap(({ deployment }) => deployment.secrets ?? []),
    },
  );
  known.learnFromManifest(manifests.join('\n---\n'));
  return { mask: known.mask, places: pair.flatMap(({ release }) => release.secretPlaces ?? []) };
}

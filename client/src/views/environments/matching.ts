// Tells which releases of different environments are the same release.
import { groupBy } from '../../../../common/src/collections';
import type { Deployment, Release } from '../../../../common/src/protocol';

export interface Declared {
  deployment: Deployment;
  release: Release;
}

/** One release, in each environment that declares it. */
export type Counterparts = Declared[];

const placeOf = ({ release: { declaration } }: Declared) =>
  `${declaration.file}:${declaration.range.start.line}:${declaration.range.start.character}`;

/** `web-dev` in dev is `web-prod` in prod. */
export function withoutEnvironment(text: string, environment: string): string {
  return `-${text}-`.replace(`-${environment}-`, '-');
}

const nameOf = ({ release, deployment }: Declared) =>
  withoutEnvironment(release.name, deployment.environment);
const namespaceOf = ({ release, deployment }: Declared) =>
  withoutEnvironment(release.namespace, deployment.environment);

/**
 * What may make two releases the same, surest first. A release's key has its context and namespace
 * in it, and those often differ by environment. A declaration alone is not enough, since a loop makes
 * unrelated releases from one.
 */
const likenesses: ((one: Declared) => unknown)[] = [
  ({ release }) => release.key,
  (one) => [nameOf(one), namespaceOf(one), placeOf(one)],
  (one) => [nameOf(one), placeOf(one)],
  (one) => [nameOf(one), namespaceOf(one)],
  ({ release }) => release.name,
  nameOf,
];

/** In the order of the first environment, and then of each that adds releases. */
export function matchReleases(deployments: Deployment[]): Counterparts[] {
  const rows: Counterparts[] = [];
  for (const deployment of deployments) {
    const open = new Set(rows);
    const unmatched = new Set(deployment.releases.map((release) => ({ deployment, release })));
    for (const likeness of likenesses) {
      const textOf = (one: Declared) => JSON.stringify(likeness(one));
      const offers = [...open].flatMap((row) =>
        [...new Set(row.map(textOf))].map((text) => ({ text, row })),
      );
      const offersByText = groupBy(offers, ({ text }) => text);
      for (const [text, [one, rival]] of groupBy(unmatched, textOf)) {
        const [offer, rivalOffer] = offersByText.get(text) ?? [];
        // Where it is open which of several is meant, they stay apart.
        if (!one || rival || !offer || rivalOffer || !open.delete(offer.row)) continue;
        offer.row.push(one);
        unmatched.delete(one);
      }
    }
    for (const one of unmatched) rows.push([one]);
  }
  return rows;
}

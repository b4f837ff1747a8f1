// Decides what the editor may fetch by itself, once the user has allowed that.
import {
  isInRegistry,
  type ChartSource,
  type FetchPlan,
  type PlannedChart,
} from '../../../../common/src/chart-protocol';

export function isMissing({ location, isProbe }: PlannedChart): boolean {
  return !isProbe && location.kind !== 'cached';
}

export class KeepingUp {
  private readonly tried = new Set<string>();

  /**
   * The part of a plan to carry out now. It has each chart once, so that a wrong version is not asked
   * for again and again. An address that was never fetched from is left to the user, since it may be
   * half typed, or have come with someone else's branch, and would be sent the login.
   */
  next(plan: FetchPlan, isSaved: boolean): FetchPlan {
    const sources = plan.sources
      .filter(({ isFamiliar }) => isFamiliar)
      .map((source) => ({
        ...source,
        charts: source.charts.filter(
          (chart) =>
            isMissing(chart) &&
            (isSaved || isListed(chart)) &&
            !this.tried.has(keyOf(source, chart)),
        ),
      }))
      .filter(({ charts }) => charts.length > 0);
    for (const source of sources)
      for (const chart of source.charts) this.tried.add(keyOf(source, chart));
    return { ...plan, sources };
  }
}

/** Whether the index has the very version that is written, which is then not half typed. */
function isListed({ wanted, location }: PlannedChart): boolean {
  return (
    !isInRegistry(wanted) &&
    location.kind === 'absent' &&
    location.download.version === wanted.version
  );
}

/** A range is tried again once a newer index makes another version of it. */
function keyOf({ url, alias }: ChartSource, { wanted, location }: PlannedChart): string {
  const version = location.kind === 'absent' ? location.download.version : wanted.version;
  return JSON.stringify([url ?? alias, wanted.name, version]);
}

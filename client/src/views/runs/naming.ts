// What the rows of the Runs view must say to be told from each other.
import type { Plan, Subject } from '../../plan/model/plan';
import { titleOf } from '../../plan/titles';
import { differingParts, shortLabels, type Labels } from '../short-names';

/** It looks at all listed runs, since two of them may have one title and one release's name. */
export class RunNaming {
  private readonly names: Labels;
  private readonly entries: Labels | undefined;
  private readonly namespaces: Labels | undefined;
  private readonly contexts: Labels | undefined;

  constructor(
    plans: Plan[],
    readonly nameOfFile: (file: string) => string,
  ) {
    const targets = plans.flatMap(({ subjects }) => subjects.map(({ target }) => target));
    const ifSeveral = (all: string[], labels: (all: string[]) => Labels) =>
      new Set(all).size > 1 ? labels(all) : undefined;
    this.names = shortLabels(targets.map(({ name }) => name));
    this.entries = ifSeveral(
      plans.map(({ intent }) => nameOfFile(intent.entry)),
      differingParts,
    );
    this.namespaces = ifSeveral(
      targets.map(({ namespace }) => namespace),
      shortLabels,
    );
    // A run's title has its environment, which mostly says as much as the context.
    const hasTwins = plans.some(({ subjects }) => {
      const places = subjects.map(({ target }) => `${target.namespace}/${target.name}`);
      return new Set(places).size < places.length;
    });
    this.contexts = hasTwins ? shortLabels(targets.map(({ context }) => context)) : undefined;
  }

  /** `eu: Sync web in dev`. The entry file comes first, since a title fills a narrow view. */
  ofRun(plan: Plan): string {
    const subjects = plan.subjects.map((subject) => ({
      ...subject,
      target: { ...subject.target, name: this.ofRelease(subject) },
    }));
    const title = titleOf({ ...plan, subjects });
    return this.entries ? `${this.entries(this.nameOfFile(plan.intent.entry))}: ${title}` : title;
  }

  ofRelease({ target }: Subject): string {
    return this.names(target.name);
  }

  /** Its namespace and its context, as far as those differ between the rows. */
  placeOf({ target }: Subject): string[] {
    return [this.namespaces?.(target.namespace), this.contexts?.(target.context)].flatMap(
      (part) => part ?? [],
    );
  }
}

// Keeps the last few renders of values templates, for the releases, environments and entries that
// share a template. A render can take a megabyte and there can be thousands, so no other place keeps one.
import type { Rendering, Sight, Template } from '../../template';
import type { Fault, TextUse, ValuesFile } from '../model';
import type { CachedWork } from '../caching/load-cache';

/** What some work saw of its data, and what it asked of the disk. */
export interface Seen {
  readonly sight: Sight;
  readonly work: CachedWork;
  /** Set where it also depends on where the values are written. */
  readonly usesPlaces: boolean;
}

/** All that a render depended on. */
export interface RenderInputs {
  readonly template: Template;
  readonly use: TextUse;
  /** Absent where it serves no other use. */
  readonly seen?: Seen;
}

export interface KeptRender {
  readonly inputs: RenderInputs;
  readonly rendering: Rendering;
  /** What its YAML gave, once that has been needed, and the use that needed it. */
  parsed?: ParsedValues & { readonly by: StandIn };
  /** Set where it stands for all renders of its shape. */
  isModel?: boolean;
}

export interface ParsedValues extends Pick<ValuesFile, 'documents' | 'values'> {
  readonly faults: readonly Fault[];
}

/** Gives values that differ from a release's own in mere words, such as names and counts. */
export type StandIn = Pick<ValuesFile, 'values'> & { readonly rendering?: Rendering };

/** Leads to a render until that is dropped. */
export interface Ticket {
  render: KeptRender | undefined;
}

/** All that a check needs of a render in which no rule has an interest. It outlives the render. */
export interface RenderSummary {
  readonly inputs: RenderInputs;
  readonly faults: readonly Fault[];
  readonly standIn: StandIn;
  readonly secrets: readonly string[];
}

/** Renders that are dropped this soon cost the garbage collector next to nothing. */
const mostOthers = 2;
const mostModels = 64;
/** In characters of output, over all the models. Their nodes take some twenty times as much. */
const mostText = 1_000_000;
const mostSummaries = 200;

export class RecentRenders {
  /** In both lists, the one that was used last comes first. */
  private tickets: Ticket[] = [];
  private summaries: RenderSummary[] = [];

  find(fits: (render: KeptRender) => boolean): Ticket | undefined {
    return bringForward(this.tickets, ({ render }) => render !== undefined && fits(render));
  }

  add(render: KeptRender): Ticket {
    let [others, models, size] = [0, 0, 0];
    for (const ticket of this.tickets) {
      if (ticket.render?.isModel && models++ > 0) size += ticket.render.rendering.text.length;
      const isOutdated = ticket.render && replaces(render.inputs, ticket.render.inputs);
      const isKept = ticket.render?.isModel
        ? models <= mostModels && size <= mostText
        : ++others <= mostOthers;
      if (!isKept || isOutdated) ticket.render = undefined;
    }
    const added = { render };
    this.tickets = [added, ...this.tickets.filter((ticket) => ticket.render)];
    return added;
  }

  findSummary(fits: (summary: RenderSummary) => boolean): RenderSummary | undefined {
    return bringForward(this.summaries, fits);
  }

  addSummary(summary: RenderSummary): void {
    const others = this.summaries.filter(({ inputs }) => !replaces(summary.inputs, inputs));
    this.summaries = [summary, ...others.slice(0, mostSummaries - 1)];
  }
}

/** Whether a template has been edited since another render of its file. */
function replaces({ template }: RenderInputs, { template: earlier }: RenderInputs): boolean {
  return template !== earlier && template.file === earlier.file;
}

/** Finds an item, and moves it to the front. */
export function bringForward<Item>(items: Item[], fits: (item: Item) => boolean): Item | undefined {
  const index = items.findIndex(fits);
  if (index > 0) items.unshift(...items.splice(index, 1));
  return index < 0 ? undefined : items[0];
}

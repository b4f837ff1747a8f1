// One use of a values template. It keeps only what went in. The output is shared with
// every use that read the same, and is made again if it has been dropped meanwhile.
import { cached } from '../../../../common/src/collections';
import {
  statementsOf,
  type Rendering,
  type Template,
  type Value,
  type ValueMap,
} from '../../template';
import { folderOf } from '../../text/paths';
import { spanOf } from '../../text/spans';
import {
  bringForward,
  type KeptRender,
  type ParsedValues,
  type RenderInputs,
  type RenderSummary,
  type StandIn,
  type Ticket,
  type RecentRenders,
} from './recent-renders';
import type { Fault, Rendered, TextUse, ValuesFile } from '../model';
import { Pattern, StatementRunner, type StatementRun } from './pattern';
import type { Reader } from './reader';
import { FolderRenderer } from './rendering';
import { haveSameShape } from './same-shape';
import { seeing, wouldSee } from './seen';

/** A shorter template is rendered in less time than it takes to note what it reads. */
const shortestWatched = 2000;

/** A render of a shape that several uses have, by which further ones are recognised. */
interface KeptPattern {
  readonly summary: RenderSummary;
  /** Absent where the render could not be taken apart. */
  readonly pattern: Pattern | undefined;
}

const mostPatterns = 16;
/** By template and then by cache, with the pattern that was used last in front. An edit makes a new template. */
const patterns = new WeakMap<Template, WeakMap<RecentRenders, KeptPattern[]>>();

export class TemplateUse implements ValuesFile, Rendered {
  readonly folder: string;
  private ticket: Ticket | undefined;

  constructor(
    private readonly reader: Reader,
    readonly template: Template,
    readonly data: Value,
    readonly use: TextUse,
    private readonly parse: (rendered: Rendered) => ParsedValues,
  ) {
    this.folder = folderOf(template.file);
  }

  get span() {
    return spanOf(this.template);
  }

  get rendered(): Rendered {
    return this;
  }

  get rendering(): Rendering {
    return this.kept().rendering;
  }

  get text(): string {
    return this.rendering.text;
  }

  get documents() {
    return this.parsed().documents;
  }

  get values(): ValueMap {
    return this.parsed().values;
  }

  /** The faults of its YAML, and a stand-in for its values. One parse serves all renders of a shape. */
  shape(): { faults: readonly Fault[]; by: StandIn } {
    const kept = this.kept();
    const isAlike = ({ isModel, inputs, rendering }: KeptRender) =>
      isModel === true && this.isOf(inputs) && haveSameShape(rendering, kept.rendering);
    const model = kept.isModel ? kept : this.reader.renders.find(isAlike)?.render;
    kept.isModel = !model || model === kept;
    return model?.parsed ?? this.parsed();
  }

  get inputs(): RenderInputs {
    return this.kept().inputs;
  }

  /** Whether this use would see the same as an earlier render did. That takes no render. */
  seesSameAs(inputs: RenderInputs): boolean {
    const { seen } = inputs;
    return seen !== undefined && this.isOf(inputs) && wouldSee(this.reader, this.data, seen);
  }

  /**
   * The summary of this use, if it follows a known pattern. `isSuspect` is asked about the output
   * of each statement that had to run.
   */
  summaryByPattern(isSuspect: (rendered: Rendered) => boolean): RenderSummary | undefined {
    const { reader, template, data, use } = this;
    const known = this.patterns();
    if (!known.some(({ pattern }) => pattern)) return undefined;
    const runner = new StatementRunner(reader, data);
    let runs: readonly StatementRun[] = [];
    const find = () => {
      if (new FolderRenderer(reader, this.folder).hasBrokenPartial()) return undefined;
      return bringForward(known, ({ summary, pattern }) => {
        const followed = this.isOf(summary.inputs) ? pattern?.follow(runner) : undefined;
        if (!followed || followed.fresh.some(({ rendered }) => isSuspect(rendered))) return false;
        runs = followed.all;
        return true;
      });
    };
    let usesPlaces: boolean | undefined;
    const askPlaces = () => (usesPlaces ??= runs.some(({ seen }) => seen.usesPlaces));
    const [kept, seen] = seeing(reader, data, find, askPlaces);
    const secrets = [...new Set(runs.flatMap((run) => run.secrets))];
    return kept && { ...kept.summary, inputs: { template, use, seen }, secrets };
  }

  /** Makes a pattern of this render, once a second use has shown that its shape recurs. */
  offerPattern(summary: RenderSummary, text: string): void {
    const { reader, template, data } = this;
    if (summary.standIn === this) return;
    const known = this.patterns();
    if (known.some((kept) => kept.summary.standIn === summary.standIn)) return;
    const statements = statementsOf(template, text);
    const pattern = Pattern.of(this, statements, new StatementRunner(reader, data));
    known.unshift({ summary, pattern });
    known.splice(mostPatterns);
  }

  private patterns(): KeptPattern[] {
    const byCache = cached(patterns, this.template, () => new WeakMap());
    return cached(byCache, this.reader.renders, () => []);
  }

  private isOf({ template, use }: RenderInputs): boolean {
    return template === this.template && use === this.use;
  }

  /** A copy that holds on to its nodes, which the places of its values lead to. */
  pinned(): ValuesFile {
    const { span, text, documents, values, template, data, folder, rendering } = this;
    return { span, text, documents, values, rendered: { template, data, folder, rendering } };
  }

  parsed() {
    const kept = this.kept();
    const { template, data, folder } = this;
    const rendered = { template, data, folder, rendering: kept.rendering };
    return (kept.parsed ??= { ...this.parse(rendered), by: this });
  }

  private kept(): KeptRender {
    const known = this.ticket?.render;
    if (known) return known;
    const { reader, template, data, use } = this;
    const renderer = new FolderRenderer(reader, this.folder);
    const run = () => renderer.render(template, data).rendering;
    if (template.end - template.start < shortestWatched)
      return this.keep({ inputs: { template, use }, rendering: run() });

    this.ticket = reader.renders.find(({ inputs }) => this.seesSameAs(inputs));
    if (this.ticket?.render) return this.ticket.render;
    const runWithPartials = () => {
      // A broken partial fails the render even if it is never called.
      renderer.partials();
      return run();
    };
    const [rendering, seen] = seeing(reader, data, runWithPartials, () => renderer.hasUsedPlaces);
    // A fault refers to more of the data than was seen, such as the keys beside a missing one.
    const isSound = !rendering.aborted && rendering.faults.length === 0;
    return this.keep({ inputs: { template, use, seen: isSound ? seen : undefined }, rendering });
  }

  private keep(render: KeptRender): KeptRender {
    this.ticket = this.reader.renders.add(render);
    return render;
  }
}

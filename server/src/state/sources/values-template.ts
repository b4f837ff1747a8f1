// One use of a values template. It keeps only what went in. The output is shared with
// every use that read the same, and is made again if it has been dropped meanwhile.
import {
  looksAlike,
  watchAll,
  watching,
  type Rendering,
  type Template,
  type Value,
  type ValueMap,
} from '../../template';
import { folderOf } from '../../text/paths';
import { spanOf } from '../../text/spans';
import type { KeptRender, ParsedValues, RenderInputs, StandIn, Ticket } from './recent-renders';
import type { Fault, Rendered, TextUse, ValuesFile } from '../model';
import { placeOf } from '../values/places';
import type { Reader } from './reader';
import { FolderRenderer } from './rendering';
import { haveSameShape } from './same-shape';

/** A shorter template is rendered in less time than it takes to note what it reads. */
const shortestWatched = 2000;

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
    if (!inputs.seen || !this.isOf(inputs)) return false;
    const { sight, work, usesPlaces } = inputs.seen;
    watchAll(this.data);
    return looksAlike(sight, this.data, usesPlaces ? nodeOf : secrecyOf) && this.reader.adopt(work);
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
    watchAll(data);
    const [[rendering, sight], work] = reader.recording(() => {
      // A broken partial fails the render even if it is never called.
      renderer.partials();
      return watching(data, run, (map, key) =>
        (renderer.hasUsedPlaces ? nodeOf : secrecyOf)(map, key),
      );
    });
    // A fault refers to more of the data than was seen, such as the keys beside a missing one.
    const isSound = !rendering.aborted && rendering.faults.length === 0;
    const seen = isSound ? { sight, work, usesPlaces: renderer.hasUsedPlaces } : undefined;
    return this.keep({ inputs: { template, use, seen }, rendering });
  }

  private keep(render: KeptRender): KeptRender {
    this.ticket = this.reader.renders.add(render);
    return render;
  }
}

function secrecyOf(map: ValueMap, key: string): true | undefined {
  return placeOf(map, key)?.sensitive || undefined;
}

/** Equal values that are written in two places give two source maps. */
function nodeOf(map: ValueMap, key: string): unknown {
  return placeOf(map, key)?.node;
}

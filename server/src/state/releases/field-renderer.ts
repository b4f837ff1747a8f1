// Renders single fields of releases, each a YAML scalar that holds a template.
import {
  hasActions,
  isBlank,
  parse,
  type Template,
  type Value,
  type ValueMap,
} from '../../template';
import type { Origin } from '../../text/spans';
import type { YamlNode } from '../../yaml';
import type { EnvironmentScope, Fault, Rendered } from '../model';
import { markSensitive, unknownAt } from '../model/marks';
import type { LoadNotes } from '../sources/load-notes';
import { FolderRenderer } from '../sources/rendering';
import { copyValues } from '../values/merge';
import { releaseData, type StateOverrides, type ReleaseData } from '../values/template-data';

interface Field {
  readonly template: Template;
  /**
   * Set where the template stands in its file just as it reads, so that its offsets are those of
   * the file.
   */
  readonly isVerbatim: boolean;
  readonly text: string;
  readonly origin: Origin;
}

/** One release, as its fields see it at one stage. */
export interface ReleaseStage {
  readonly release: ReleaseData;
  readonly renders: Rendered[];
  data?: Value;
}

export class FieldRenderer {
  private readonly renderer: FolderRenderer;
  /**
   * Parsed fields by place and text, because the fields of a release template serve many releases.
   */
  private readonly fields = new Map<string, Field>();
  private isCopy = false;
  /** What a partial has outside its definitions takes the place of every field that is empty. */
  private readonly hasStrayText: boolean;

  constructor(
    private readonly notes: LoadNotes,
    private readonly scope: EnvironmentScope,
    /** What `.Values` holds. A field may change it, as with `set`, for all fields that follow. */
    public values: ValueMap,
    private readonly overrides: StateOverrides,
  ) {
    this.renderer = new FolderRenderer(notes.reader, notes.folder);
    notes.addAll(this.renderer.partialFaults('release-field', values));
    this.hasStrayText =
      !this.renderer.hasBrokenPartial() && !this.renderer.partials().every(isBlank);
  }

  /** Whether the text is a whole template, rather than a piece of one that spans several fields. */
  isWhole(text: string, node: YamlNode): boolean {
    return (
      !hasActions(text) ||
      this.field(text, node).template.faults.every(({ kind }) => kind !== 'syntax')
    );
  }

  /** Renders one field. The result may hold placeholders. */
  render(text: string, node: YamlNode, view: ReleaseStage): string {
    if (!hasActions(text) && !(this.hasStrayText && text.trim() === '')) return text;
    if (this.notes.isOverLimit) return unknownAt('fault', node.origin).placeholder();
    const field = this.field(text, node);
    let rendered = this.run(field, view);
    if (rendered.rendering.mutated && !this.isCopy) {
      this.isCopy = true;
      this.values = copyValues(this.values);
      view.data = undefined;
      rendered = this.run(field, view);
    }
    if (rendered.rendering.map.pieces.some((piece) => piece.sensitive)) markSensitive(node);
    if (field.isVerbatim) view.renders.push(rendered);
    if (rendered.rendering.faults.length > 0) {
      const faults = this.renderer.faults(
        rendered,
        'release-field',
        this.values,
        view.release.name,
      );
      this.notes.addAll(faults.map((fault) => this.relocate(fault, field)));
    }
    return rendered.rendering.text;
  }

  private run({ template }: Field, view: ReleaseStage): Rendered {
    view.data ??= releaseData(this.scope, this.values, this.overrides, view.release);
    return this.renderer.render(template, view.data, { inline: true, keepMutations: this.isCopy });
  }

  /**
   * Places a fault in a field that was escaped or computed, whose offsets are not those of its
   * file. The fault goes where its text is found, or else on the whole field.
   */
  private relocate(fault: Fault, { template, isVerbatim, text, origin }: Field): Fault {
    if (isVerbatim || fault.kind !== 'template' || fault.origin.file !== template.file)
      return fault;
    const { start, end } = fault.origin;
    const piece = text.slice(start - template.start, end - template.start);
    const at = this.textAt(origin).indexOf(piece);
    const span =
      at < 0 || !piece
        ? origin
        : { ...origin, start: origin.start + at, end: origin.start + at + piece.length };
    const moved = { ...fault.fault, span, ...('action' in fault.fault && { action: span }) };
    return { ...fault, origin: span, fault: moved };
  }

  private field(text: string, node: YamlNode): Field {
    const { origin } = node;
    const key = `${origin.start} ${origin.file} ${text}`;
    let field = this.fields.get(key);
    if (!field) {
      const at = this.textAt(origin).indexOf(text);
      const template = parse(text, origin.file, origin.start + Math.max(at, 0));
      field = { template, isVerbatim: at >= 0, text, origin };
      this.fields.set(key, field);
    }
    return field;
  }

  private textAt({ file, start, end }: Origin): string {
    const content = this.notes.reader.read(file);
    return 'text' in content ? content.text.slice(start, end) : '';
  }
}

// Finds the `define` blocks that a template can call, in its own file and in the partials.
import type { Body, Template, TemplateNode } from '../ast';
import { spend } from '../budget';
import type { TemplateHost } from '../host';
import { isBlank } from '../parse/parser';

/** A template with the partials that helmfile parses before it. They are read only when needed. */
export class Definitions {
  private bodies: Map<string, Body> | undefined;

  constructor(
    private readonly template: Template,
    private readonly host: TemplateHost,
    private readonly shared: ReadonlyMap<string, Body> | undefined,
    /** For a text that `tpl` renders, the definitions of its caller. */
    readonly caller?: Definitions,
  ) {}

  find(name: string): Body | undefined {
    const { shared } = this;
    if (!shared) return this.byName().get(name);
    if (!this.caller) return shared.get(name);
    const [own, outer] = [this.byName().get(name), this.caller.find(name)];
    return own && !(outer && isBlank(own)) ? own : outer;
  }

  /** helmfile parses them all under one name, so a blank file gives way to a partial's own text. */
  mainNodes(): readonly TemplateNode[] {
    if (!isBlank(this.template)) return this.template.nodes;
    const partials = this.host.partials();
    return (partials.findLast((partial) => !isBlank(partial)) ?? partials[0] ?? this.template)
      .nodes;
  }

  /** A later definition replaces an earlier one, unless it is blank. */
  byName(): ReadonlyMap<string, Body> {
    if (this.bodies) return this.bodies;
    this.bodies = new Map();
    for (const { name, body } of this.all().flatMap(({ definitions }) => definitions)) {
      spend(1);
      if (!this.bodies.has(name.value) || !isBlank(body)) this.bodies.set(name.value, body);
    }
    return this.bodies;
  }

  /**
   * Whether a syntax error may have cost a definition, so that a missing one is no fault of its
   * own.
   */
  mayBeIncomplete(): boolean {
    return this.all().some(({ faults }) =>
      faults.some(({ kind }) => kind === 'syntax' || kind === 'limit'),
    );
  }

  private all(): Template[] {
    return [...this.host.partials(), this.template];
  }
}

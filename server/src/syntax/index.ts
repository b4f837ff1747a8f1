import { parse, type Template } from '../template';
import { actionsIn, maskActions, type Action } from './actions';
import { sketchOf, type SketchNode } from './sketch';

export { actionAt } from './actions';
export { cursorAt, enclosing, lastNodeBefore, type Cursor } from './cursor';
export { touches, type Token } from './scanner';
export { childOf, descendants, isAt, nodesAt, pathOf, type SketchNode } from './sketch';
export { isOpenString, typingAt, type Typing } from './typing';

/** What a file's text says by itself, with nothing evaluated. */
export class Syntax {
  readonly actions: readonly Action[];
  readonly masked: string;
  readonly parts: readonly SketchNode[];
  private parsed?: Template;

  constructor(
    readonly file: string,
    readonly text: string,
  ) {
    this.actions = actionsIn(text);
    this.masked = maskActions(text, this.actions);
    this.parts = sketchOf(text, this.masked);
  }

  get template(): Template {
    return (this.parsed ??= parse(this.text, this.file));
  }
}

const filesKept = 64;
const recent = new Map<string, Syntax>();

/** An editor asks for several features after each edit, so the last files read are kept. */
export function syntaxOf(file: string, text: string): Syntax {
  const kept = recent.get(file);
  const syntax = kept?.text === text ? kept : new Syntax(file, text);
  recent.delete(file);
  recent.set(file, syntax);
  const [oldest] = recent.keys();
  if (recent.size > filesKept && oldest !== undefined) recent.delete(oldest);
  return syntax;
}

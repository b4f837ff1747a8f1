import type { Diagnosis, Diagnostic } from '../rules';
import type { Span } from '../text/spans';

type TextOf = (file: string) => string | undefined;

/**
 * How an entry's other environments differed from the selected one at the last full check. While
 * they are checked again it stands in for them, so that their squiggles do not blink at each key.
 */
export class Forecast {
  private readonly differences: { environment: string; only: Sketch[]; spared: Sketch[] }[];
  private readonly texts = new Map<string, string>();

  constructor([selected, ...others]: readonly Diagnosis[], textOf: TextOf) {
    const sketch = ({ span, code, severity, message, subject }: Diagnostic): Sketch => {
      this.texts.set(span.file, textOf(span.file) ?? '');
      return { span, code, severity, message, subject };
    };
    this.differences = others.map(({ environment, diagnostics }) => ({
      environment,
      only: without(diagnostics, selected?.diagnostics ?? []).map(sketch),
      spared: without(selected?.diagnostics ?? [], diagnostics).map(sketch),
    }));
  }

  /** Adds a guess for each environment that is not among the fresh ones. */
  complete(fresh: readonly Diagnosis[], textOf: TextOf): Diagnosis[] {
    const [selected] = fresh;
    if (!selected) return [];
    const movers = new Map(
      [...this.texts].map(([file, before]) => [file, moverOf(before, textOf(file) ?? '')]),
    );
    const move = (sketches: readonly Sketch[]): Diagnostic[] =>
      sketches.flatMap((sketch) => {
        const span = movers.get(sketch.span.file)?.(sketch.span);
        return span ? { ...sketch, span, related: [], fixes: () => [] } : [];
      });
    const guesses = this.differences
      .filter(({ environment }) => fresh.every((each) => each.environment !== environment))
      .map(({ environment, only, spared }) => ({
        entry: selected.entry,
        environment,
        diagnostics: [...without(selected.diagnostics, move(spared)), ...move(only)],
      }));
    return [...fresh, ...guesses];
  }
}

/** A diagnostic without what would keep its load alive. */
type Sketch = Omit<Diagnostic, 'related' | 'fixes'>;

function without(all: readonly Diagnostic[], some: readonly Diagnostic[]): Diagnostic[] {
  const placeOf = ({ span, code }: Diagnostic) => `${span.file}:${span.start}:${span.end}:${code}`;
  const places = new Set(some.map(placeOf));
  return all.filter((diagnostic) => !places.has(placeOf(diagnostic)));
}

/** Follows a span from one text to the next. One that the edit touched is gone. */
function moverOf(before: string, after: string): (span: Span) => Span | undefined {
  if (before === after) return (span) => span;
  const shortest = Math.min(before.length, after.length);
  let head = 0;
  while (head < shortest && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shortest - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const growth = after.length - before.length;
  return ({ file, start, end }) => {
    if (end < head) return { file, start, end };
    if (start > before.length - tail) return { file, start: start + growth, end: end + growth };
    return undefined;
  };
}

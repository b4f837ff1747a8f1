// Predicts the diagnostics of the environments and charts that have not been checked again since an
// edit.
import type { EnvironmentDiagnostics, Diagnostic } from '../../rules';
import type { Span } from '../../text/spans';

type TextOf = (file: string) => string | undefined;

/**
 * Remembers how an entry's other environments differed from the selected one at the last whole
 * check. While they are checked again this stands in for them, so that their squiggles do not blink
 * at each keystroke.
 */
export class ProvisionalDiagnostics {
  private readonly differences: {
    environment: string;
    only: BareDiagnostic[];
    spared: BareDiagnostic[];
  }[];
  private readonly texts = new Map<string, string>();

  constructor([selected, ...others]: readonly EnvironmentDiagnostics[], textOf: TextOf) {
    const strip = ({ span, code, severity, message, subject }: Diagnostic): BareDiagnostic => {
      this.texts.set(span.file, textOf(span.file) ?? '');
      return { span, code, severity, message, subject };
    };
    this.differences = others.map(({ environment, diagnostics }) => ({
      environment,
      only: without(diagnostics, selected?.diagnostics ?? []).map(strip),
      spared: without(selected?.diagnostics ?? [], diagnostics).map(strip),
    }));
  }

  /** Returns the fresh results, with a prediction for each environment that is not among them. */
  complete(fresh: readonly EnvironmentDiagnostics[], textOf: TextOf): EnvironmentDiagnostics[] {
    const [selected] = fresh;
    if (!selected) return [];
    const mappers = new Map(
      [...this.texts].map(([file, before]) => [file, spanMapper(before, textOf(file) ?? '')]),
    );
    const move = (diagnostics: readonly BareDiagnostic[]): Diagnostic[] =>
      diagnostics.flatMap((diagnostic) => {
        const span = mappers.get(diagnostic.span.file)?.(diagnostic.span);
        return span ? { ...diagnostic, span, related: [], fixes: () => [] } : [];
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

/** Gives the results again later, without those that an edit has touched, and the rest moved along. */
export function movingWithText(
  results: readonly EnvironmentDiagnostics[],
  textOf: TextOf,
): () => readonly EnvironmentDiagnostics[] {
  const places = results.flatMap(({ diagnostics }) =>
    diagnostics.flatMap((one) => [one, ...one.related]),
  );
  const files = new Set(places.map(({ span }) => span.file));
  const texts = [...files].map((file) => [file, textOf(file) ?? ''] as const);
  return () => {
    const edited = texts.filter(([file, before]) => before !== (textOf(file) ?? ''));
    if (edited.length === 0) return results;
    const mappers = new Map(
      edited.map(([file, before]) => [file, spanMapper(before, textOf(file) ?? '')]),
    );
    const move = <Placed extends { span: Span }>(placed: Placed): Placed[] => {
      const mapper = mappers.get(placed.span.file);
      const span = mapper ? mapper(placed.span) : placed.span;
      return span ? [{ ...placed, span }] : [];
    };
    return results.map((result) => ({
      ...result,
      diagnostics: result.diagnostics
        .flatMap(move)
        .map((one) => ({ ...one, related: one.related.flatMap(move), fixes: () => [] })),
    }));
  };
}

/** A diagnostic without what would keep its load alive. */
type BareDiagnostic = Omit<Diagnostic, 'related' | 'fixes'>;

function without(all: readonly Diagnostic[], some: readonly Diagnostic[]): Diagnostic[] {
  const placeOf = ({ span, code }: Diagnostic) => `${span.file}:${span.start}:${span.end}:${code}`;
  const places = new Set(some.map(placeOf));
  return all.filter((diagnostic) => !places.has(placeOf(diagnostic)));
}

/**
 * Gives a function that moves a span from one version of a text to the next. A span that the edit
 * touched has no counterpart.
 */
function spanMapper(before: string, after: string): (span: Span) => Span | undefined {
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

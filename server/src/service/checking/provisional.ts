// Predicts the diagnostics of the environments and charts that have not been checked again since an
// edit.
import type { EnvironmentDiagnostics, Diagnostic } from '../../rules';
import type { Span } from '../../text/spans';

type TextOf = (file: string) => string | undefined;

/**
 * Remembers one entry's diagnostics: those of its selected environment, and how the others differed
 * from it at the last whole check. While they are checked again this stands in for them, so that
 * their squiggles do not blink at each keystroke.
 */
export class ProvisionalDiagnostics {
  private differences: { environment: string; only: Moving; spared: Moving }[] = [];
  private selected: Moving | undefined;

  constructor(private readonly textOf: TextOf) {}

  /** Takes the results of a whole check, the selected environment first. */
  note([selected, ...others]: readonly EnvironmentDiagnostics[]): void {
    const own = selected?.diagnostics ?? [];
    this.differences = others.map((other) => ({
      environment: other.environment,
      only: this.moving(other, without(other.diagnostics, own)),
      spared: this.moving(other, without(own, other.diagnostics)),
    }));
  }

  /** Returns the fresh results, with a prediction for each environment that is not among them. */
  complete(
    fresh: readonly EnvironmentDiagnostics[],
    selectedName: string | undefined,
  ): EnvironmentDiagnostics[] {
    const own = fresh.find(({ environment }) => environment === selectedName);
    if (own) this.selected = this.moving(own, own.diagnostics);
    const selected = own ?? this.selected?.()[0];
    if (!selected || selected.environment !== selectedName) return [...fresh];
    const known = new Set([selected, ...fresh].map(({ environment }) => environment));
    const guesses = this.differences
      .filter(({ environment }) => !known.has(environment))
      .map(({ environment, only, spared }) => ({
        entry: selected.entry,
        environment,
        diagnostics: [
          ...without(selected.diagnostics, spared()[0]?.diagnostics ?? []),
          ...(only()[0]?.diagnostics ?? []),
        ],
      }));
    return [...new Set([selected, ...fresh]), ...guesses];
  }

  /** The copies lack the fixes, which would keep the load alive. */
  private moving(result: EnvironmentDiagnostics, diagnostics: readonly Diagnostic[]): Moving {
    const bare = diagnostics.map((one) => ({ ...one, fixes: noFixes }));
    return movingWithText([{ ...result, diagnostics: bare }], this.textOf);
  }
}

type Moving = () => readonly EnvironmentDiagnostics[];

const noFixes = () => [];

/** Gives the results again later, without those that an edit has touched, and the rest moved along. */
export function movingWithText(results: readonly EnvironmentDiagnostics[], textOf: TextOf): Moving {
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
        .map((one) => ({ ...one, related: one.related.flatMap(move), fixes: noFixes })),
    }));
  };
}

function without(all: readonly Diagnostic[], some: readonly Diagnostic[]): Diagnostic[] {
  if (all.length === 0 || some.length === 0) return [...all];
  const placeOf = ({ span, code }: Diagnostic) => `${span.file}:${span.start}:${span.end}:${code}`;
  const places = new Set(some.map(placeOf));
  return all.filter((diagnostic) => !places.has(placeOf(diagnostic)));
}

/**
 * Gives a function that moves a span from one version of a text to the next. A span that the edit
 * touched has no counterpart.
 */
function spanMapper(before: string, after: string): (span: Span) => Span | undefined {
  if (last?.before !== before || last.after !== after)
    last = { before, after, mapper: newSpanMapper(before, after) };
  return last.mapper;
}

/** Every entry that reads an edited file asks for the same one. */
let last: { before: string; after: string; mapper: ReturnType<typeof spanMapper> } | undefined;

function newSpanMapper(before: string, after: string): ReturnType<typeof spanMapper> {
  const shortest = Math.min(before.length, after.length);
  const head = sharedLength(
    shortest,
    (from, to) => before.slice(from, to) === after.slice(from, to),
  );
  const endOf = (text: string, from: number, to: number) =>
    text.slice(text.length - to, text.length - from);
  const tail = sharedLength(
    shortest - head,
    (from, to) => endOf(before, from, to) === endOf(after, from, to),
  );
  const growth = after.length - before.length;
  return ({ file, start, end }) => {
    if (end < head) return { file, start, end };
    if (start > before.length - tail) return { file, start: start + growth, end: end + growth };
    return undefined;
  };
}

/** Compares long stretches first, which is far quicker than a character at a time. */
function sharedLength(most: number, isSame: (from: number, to: number) => boolean): number {
  let length = 0;
  for (const step of [4096, 64, 1])
    while (length + step <= most && isSame(length, length + step)) length += step;
  return length;
}

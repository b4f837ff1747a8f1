// Lays rows out as helmfile does, with cells padded with spaces and joined by tabs.

export function table(columns: readonly string[], rows: readonly string[][]): string {
  const lines = [columns.map((column) => column.toUpperCase()), ...rows];
  const widths = columns.map((_, index) =>
    lines.reduce((widest, cells) => Math.max(widest, cells[index]?.length ?? 0), 0),
  );
  const padded = (cells: string[]) => cells.map((cell, index) => cell.padEnd(widths[index] ?? 0));
  return lines.map((cells) => `${padded(cells).join('\t').trimEnd()}\n`).join('');
}

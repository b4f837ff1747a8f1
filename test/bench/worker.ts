// Runs one benchmark for main.ts, and sends its rows back.
import type { Row } from './measure';

async function work(url: string): Promise<void> {
  const benchmark = (await import(url)) as { run(): Promise<Row[]> };
  const rows = await benchmark.run();
  process.send?.(rows, () => process.exit(0));
}

work(process.argv[2] ?? '').catch((error: unknown) => {
  console.error(error);
  process.exit(1);
});

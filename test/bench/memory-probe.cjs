// Loaded into the server by memory.ts. On SIGUSR2 it writes the process's memory use to a file.
const { renameSync, writeFileSync } = process.getBuiltinModule('node:fs');

process.on('SIGUSR2', () => {
  const { rss } = process.memoryUsage();
  const peak = process.resourceUsage().maxRSS * 1024;
  globalThis.gc();
  const file = process.env.MEMORY_REPORT;
  writeFileSync(
    `${file}.part`,
    JSON.stringify({ rss, peak, heap: process.memoryUsage().heapUsed }),
  );
  renameSync(`${file}.part`, file);
});

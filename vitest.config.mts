import { defineConfig } from 'vitest/config';

const project = (name: string, groupOrder: number, seconds: number, options = {}) => ({
  test: {
    name,
    include: [`test/${name}/**/*.test.ts`],
    testTimeout: seconds * 1000,
    hookTimeout: seconds * 1000,
    sequence: { groupOrder },
    ...options,
  },
});

export default defineConfig({
  test: {
    globalSetup: 'test/rig/global-setup.ts',
    projects: [
      project('unit', 0, 60, { maxWorkers: 2 }),
      project('oracle', 1, 180, { maxWorkers: 2 }),
      // These mostly wait on Helm and the API server.
      project('cluster', 2, 240, { maxWorkers: 3 }),
      project('install', 3, 420, { maxWorkers: 1 }),
      // An editor and its browser take two cores.
      project('editor', 4, 420, { maxWorkers: 1 }),
      project('editor-oldest', 5, 420, {
        maxWorkers: 1,
        // These use the most of the editor's API. All of them would add ten minutes.
        include: ['main', 'views/in-host'].map((name) => `test/editor/${name}.test.ts`),
        env: { HELMFILE_TEST_EDITOR: 'oldest' },
      }),
    ],
  },
});

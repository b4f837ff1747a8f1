import type { TestProject } from 'vitest/node';
import { editorTools } from './code-server';
import { runFolder } from './files';
import { planeTools, programTools, tools, type ToolName } from './tools';

const needs: Record<string, ToolName[]> = {
  oracle: [...programTools, 'helm3', 'registry', 'sops', 'age-keygen'],
  cluster: [...programTools, 'helm3', ...planeTools],
  install: ['pre-commit'],
  editor: [...programTools, ...planeTools, ...editorTools()],
  'editor-oldest': [...programTools, ...planeTools, 'chromium', 'code-server-oldest'],
};

/** Gets the tools of every suite about to run, once, so that all that is missing is named at once. */
export default async function setup({ vitest }: TestProject): Promise<void> {
  runFolder();
  const wanted = vitest.projects.flatMap((project) => needs[project.name] ?? []);
  await tools([...new Set(wanted)]);
}

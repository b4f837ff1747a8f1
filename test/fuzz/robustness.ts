// Edits a workspace at random and asks for everything at every offset: nothing may throw, and every
// range must lie inside its file.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { finished } from '../../server/src/charts';
import * as features from '../../server/src/features';
import { createService, type Service } from '../../server/src/service';
import { normalizePath } from '../../server/src/text/paths';
import type { Snapshot } from '../../server/src/workspace';
import { writeFiles } from '../rig/files';
import { chartWorkspace } from './charts';
import type { Finding } from './finding';
import { mutate, selector } from './mutate';
import { Random } from './random';
import { victim, workspace } from './workspaces';

const EDITS = 3;
const ABOUT_A_FILE = [features.outline, features.folds, features.links, features.inactiveBranches];
const ABOUT_AN_OFFSET = [
  features.suggestionsAt,
  features.hoverAt,
  features.signatureAt,
  features.definitionAt,
  features.referencesAt,
  features.renameTarget,
];

export async function robustnessRound(seed: number): Promise<Finding[]> {
  const random = new Random(seed);
  const start = random.chance(40)
    ? chartWorkspace(random)
    : { files: workspace(random), archives: {} };
  const files = { ...start.files };
  const folder = writeFiles({ ...files, ...start.archives });
  const findings = new Map<string, Finding>();
  let question = 'check';
  const report = (kind: string, detail: string) => {
    if (!findings.has(kind))
      findings.set(kind, { kind, detail: `${question}: ${detail}`, input: { ...files } });
  };
  const onError = (error: unknown) => {
    const stack = String(error instanceof Error ? error.stack : error);
    report(stack.split('\n', 2).join(' '), stack);
  };
  const ask: Ask = (name, file, answer, place = '') => {
    question = `${name} ${file.slice(folder.length + 1)} ${place}`;
    try {
      const problem = problemIn(answer(), file, service.snapshot());
      if (problem) report(`${name}: ${problem.kind}`, problem.detail);
    } catch (error) {
      onError(error);
    }
    question = 'check';
  };
  const published = new Set<string>();
  const onDiagnostics = (file: string) => published.add(file);
  const service = createService({
    folders: [folder],
    variables: {},
    onError,
    onDiagnostics,
    onChanged() {},
  });
  await service.settled();

  for (let edit = 0; edit < EDITS; edit++) {
    const name = victim(random, files);
    files[name] = mutate(random, files[name]!);
    service.setText(join(folder, name), files[name]);
    await service.settled();
    for (const file of published) {
      ask('diagnostics', file, () =>
        service
          .diagnosticsOf(file)
          .map(({ span, related, message, fixes }) => [span, related, message, fixes()]),
      );
    }
    await askAboutEntries(service, random, ask);
    askAboutFile(service.snapshot(), normalizePath(join(folder, name)), ask);
  }
  service.dispose();
  rmSync(folder, { recursive: true, force: true });
  return [...findings.values()];
}

type Ask = (name: string, file: string, answer: () => unknown, place?: string) => void;

async function askAboutEntries(service: Service, random: Random, ask: Ask): Promise<void> {
  for (const { file: entry } of await service.entries()) {
    const params = { entry, selectors: random.several(0, 2, () => selector(random)) };
    const place = JSON.stringify(params.selectors);
    ask('select', entry, () => service.select(params).error, place);
    ask(
      'explainSelector',
      entry,
      () => features.explainSelector(service.snapshot(), params),
      place,
    );
    ask('deployment', entry, () => {
      const { releases, failures, gaps } = service.deployment({ entry });
      const values = releases
        .slice(0, 3)
        .map(({ key }) => features.effectiveValues(service.snapshot(), { entry, release: key }));
      return [releases, failures, gaps, values];
    });
    ask('liveManifests', entry, () =>
      service
        .deployment({ entry })
        .releases.slice(0, 3)
        .map(({ key: release }) => {
          const line = { entry, release, manifest: 0, line: random.below(8) };
          const behind = features.valuesBehind(service.snapshot(), line);
          const made = behind.map(({ file, start }) => {
            const document = features.documentOf(service.snapshot(), file);
            return document && finished(features.linesMadeAt(document, start, line)).length;
          });
          return [features.liveManifests(service.snapshot(), line), behind, made];
        }),
    );
  }
}

function askAboutFile(snapshot: Snapshot, file: string, ask: Ask): void {
  let document: features.Document | undefined;
  ask('documentOf', file, () => void (document = features.documentOf(snapshot, file)));
  if (!document) return;
  const opened = document;
  const { length } = opened.text;
  for (const feature of ABOUT_A_FILE) ask(feature.name, file, () => feature(opened));
  ask('inlayHints', file, () => features.inlayHints(opened, { start: 0, end: length }));
  ask('renderedState', file, () => {
    const rendered = features.renderedState(opened);
    const stray = rendered?.mappings.find(
      ({ start, end }) => start < 0 || end < start || end > rendered.text.length,
    );
    if (stray) throw new Error('A mapping lies outside the rendered text.');
    return rendered?.text;
  });
  for (let offset = 0; offset <= length; offset++) {
    for (const feature of ABOUT_AN_OFFSET) {
      ask(feature.name, file, () => feature(opened, offset), `at ${offset}`);
    }
  }
}

/** Finds in an answer a range outside its file, or text that only the engine should see. */
function problemIn(
  answer: unknown,
  file: string,
  snapshot: Snapshot,
  depth = 0,
): { kind: string; detail: string } | undefined {
  if (typeof answer === 'string') {
    return /unknown0x\d+x\d|\[object |\bundefined\b(?! release)/.test(answer) &&
      !snapshot.text(file)?.includes('undefined')
      ? { kind: 'inner text shows', detail: answer }
      : undefined;
  }
  if (typeof answer !== 'object' || answer === null || depth > 6) return undefined;
  if (
    'start' in answer &&
    'end' in answer &&
    typeof answer.start === 'number' &&
    typeof answer.end === 'number'
  ) {
    const own = 'file' in answer ? String(answer.file) : file;
    const length = snapshot.text(own)?.length ?? 0;
    if (!(answer.start >= 0 && answer.start <= answer.end && answer.end <= length)) {
      return {
        kind: 'a range lies outside its file',
        detail: `${answer.start}..${answer.end} of ${length} in ${own}`,
      };
    }
  }
  for (const [key, item] of Object.entries(answer)) {
    const problem = key === 'key' ? undefined : problemIn(item, file, snapshot, depth + 1);
    if (problem) return problem;
  }
  return undefined;
}

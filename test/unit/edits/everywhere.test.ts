// Holds every fix, rename and move to its promise, on the example and on the corpus. Mistakes are
// made at random, and each edit that is offered is applied to the disk and checked afresh.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { finished } from '../../../server/src/charts';
import { documentOf, followMoves, quickFixesOf, rename } from '../../../server/src/features';
import { applied, type Diagnostic, type TextEdit } from '../../../server/src/rules';
import { folderOf, isInside, nameOf, normalizePath } from '../../../server/src/text/paths';
import { nodesAt, syntaxOf } from '../../../server/src/syntax';
import { Random } from '../../fuzz/random';
import { copyExample, tempFolder } from '../../rig/files';
import { look, make, releasesOf, type Look } from './on-disk';

const corpus = process.env.HELMFILE_CORPUS;
const seed = Number(process.env.HELMFILE_TEST_EDIT_SEED ?? 16);
const scale = Number(process.env.HELMFILE_TEST_EDIT_ROUNDS ?? 1);

if (!corpus) console.warn('Edits were not tried on the corpus: HELMFILE_CORPUS is not set.');

const cases = corpus ? JSON.parse(readFileSync(join(corpus, 'cases.json'), 'utf8')) : [];
const workspaces = [
  { name: 'the example', copy: copyExample, variables: {}, rounds: 30 * scale },
  ...[...new Set<string>(cases.map(({ dir }) => dir))].map((dir) => ({
    name: dir,
    copy() {
      const folder = tempFolder();
      cpSync(join(corpus, dir), folder, { recursive: true });
      return folder;
    },
    variables: Object.assign({}, ...cases.filter((one) => one.dir === dir).map(({ env }) => env)),
    // Each round checks the whole repository several times.
    rounds: (readdirSync(join(corpus, dir), { recursive: true }).length > 100 ? 1 : 3) * scale,
  })),
];

/** Each turns what a pattern finds into a mistake that people make. */
const mistakes: [RegExp, (found: string, random: Random) => string][] = [
  [/(?<=^ *(?:- )?)[a-zA-Z]{4,}(?=:)/gm, slip],
  [/(?<=\.(?:Values|Release|Environment)(?:\.\w+)*\.)\w{4,}/g, slip],
  [/(?<=^ *(?:- |chart: |template: |condition: |path: ).*)\b[a-z]{4,}\b(?!:)/gm, slip],
  [/(?<=^ *(?:- |chart: |path: )[./]*)[a-z]{4,}(?=\/)/gm, slip],
  [/(?<=\| *)[a-zA-Z]{4,}/g, slip],
  [/(?<=needs:(?:\r?\n +- .*)*\r?\n +- ).+\//g, () => ''],
  [/(?<=^ +(?:needs|values)):(?:\r?\n +- [^:\n]+$)+/gm, inOneString],
  [/\{\{ ?`\{\{[^`]*\}\}` ?\}\}/g, (found) => found.slice(found.indexOf('`') + 1).split('`')[0]],
  [/(?<=^ {6,}(?:- )?\w+: ).+$/gm, () => '{{ .Release.Name }}'],
  [/(?<=^ *\w+: ).+$/gm, () => '"{{ $labels.instance }} in {{ .Environment.Name }}"'],
  [/(?<=^\w+: ).+$/gm, () => '{{ .Environment.Name }}'],
  [/(?<=: )(?:true|false|\d+)$/gm, (found) => `"${found}"`],
  [/^---\r?\n/gm, () => ''],
];

function slip(word: string, random: Random): string {
  const at = 1 + random.below(word.length - 2);
  return word.slice(0, at) + word[at].repeat(random.pick([0, 2])) + word.slice(at + 1);
}

function inOneString(list: string): string {
  const [, ...items] = list.split(/\s*\n +- /);
  return `: ${items.join(', ')}`;
}

function mistakeIn(sound: Look, random: Random): TextEdit | undefined {
  const files = filesOf(sound);
  const [pattern, spoil] = random.pick(mistakes);
  const found = files.flatMap((file) =>
    [...sound.snapshot.text(file).matchAll(pattern)].map((match) => ({ file, match })),
  );
  if (found.length === 0) return undefined;
  // Values files have most of the lines, and state files most of the rules.
  const inStates = found.filter(({ file }) => sound.snapshot.roleOf(file) === 'state');
  const { file, match } = random.pick(inStates.length > 0 && random.chance(70) ? inStates : found);
  const span = { file, start: match.index, end: match.index + match[0].length };
  return { span, text: spoil(match[0], random) };
}

function filesOf({ entries, snapshot }: Look): string[] {
  const read = entries.flatMap((entry) =>
    entry.lastEnvironments.flatMap((name) => [...entry.record(name).recorder.texts]),
  );
  return [...new Set(read)]
    .filter((file) => isInside(file, snapshot.folders[0]) && documentOf(snapshot, file))
    .sort();
}

/** Lines move, and a file may get `.gotmpl`, so diagnostics are counted by file and code. */
function tally(seen: Look, diagnostics: readonly Diagnostic[]): string[] {
  return diagnostics.map(
    ({ span, severity, code }) =>
      `${seen.nameOf(span.file).replace(/\.gotmpl$/, '')} ${severity} ${code}`,
  );
}

function without(all: readonly string[], some: readonly string[]): string[] {
  const left = [...some];
  return all.filter((one) => !left.includes(one) || !left.splice(left.indexOf(one), 1));
}

describe.each(workspaces)('$name', ({ name: workspace, copy, variables, rounds }) => {
  const isExample = workspace === 'the example';

  test('a fix clears its diagnostic and adds none, and one that undoes a mistake is offered', () => {
    const [folder, random] = [copy(), new Random(seed)];
    const sound = look(folder, variables);
    let offered = 0;

    function tryFixes(seen: Look, diagnostic: Diagnostic, isUndoing?: (edits) => boolean) {
      const about = `${seen.nameOf(diagnostic.span.file)}: ${diagnostic.message}`;
      const fixes = finished(quickFixesOf(seen.snapshot, diagnostic));
      const undoing = diagnostic.fixes().find(({ edits }) => isUndoing?.(edits));
      if (undoing)
        expect(
          fixes.map(({ edits }) => edits),
          about,
        ).toContainEqual(undoing.edits);
      for (const fix of fixes.filter(({ command }) => !command)) {
        if (fix.effect === 'silences' && !isExample && !random.chance(20)) continue;
        const undo = make(fix);
        const after = look(folder, variables);
        const others = seen.serious.filter((other) => other !== diagnostic);
        const added = without(tally(after, after.serious), tally(seen, others));
        if (fix.effect !== 'uncovers') expect(added, `${fix.title} at ${about}`).toEqual([]);
        else
          expect(
            after.serious.filter(({ span }) => span.start === diagnostic.span.start),
            `${fix.title} at ${about}`,
          ).not.toContainEqual(expect.objectContaining({ message: diagnostic.message }));
        undo();
        if (fix.effect !== 'silences') offered++;
      }
    }

    const own = sound.serious.filter((diagnostic) => diagnostic.fixes().length > 0);
    for (const diagnostic of new Set(
      own.length > 0 ? random.several(1, rounds, () => random.pick(own)) : [],
    ))
      tryFixes(sound, diagnostic);
    for (let round = 0; round < rounds; round++) {
      const mistake = mistakeIn(sound, random);
      if (!mistake) continue;
      const { file } = mistake.span;
      const original = sound.snapshot.text(file);
      const undo = make({ edits: [mistake] });
      const spoilt = look(folder, variables);
      const known = new Set(sound.serious.map(({ message }) => message));
      const isUndoing = (edits: TextEdit[]) =>
        edits.length > 0 &&
        sound.serious.length === 0 &&
        applied(spoilt.snapshot.text(file), edits) === original;
      for (const diagnostic of spoilt.serious
        .filter(({ message }) => !known.has(message))
        .slice(0, 2))
        tryFixes(spoilt, diagnostic, isUndoing);
      undo();
    }
    if (isExample) expect(offered).toBeGreaterThan(rounds / 4);
  });

  test('a rename leaves all but the name, or says what else changes', () => {
    const [folder, random] = [copy(), new Random(seed)];
    const sound = look(folder, variables);
    const before = releasesOf(sound);
    const names = filesOf(sound).flatMap((file) => {
      const { parts } = syntaxOf(file, sound.snapshot.text(file));
      const tokens = [
        ...nodesAt(parts, 'releases|templates|repositories.*.name').map(({ value }) => value),
        ...nodesAt(parts, 'templates.*').map(({ key }) => key),
      ];
      return tokens.flatMap((token) => (token ? { file, token } : []));
    });
    const chosen = isExample ? names : random.several(rounds, rounds, () => random.pick(names));
    let accepted = 0;
    for (const { file, token } of new Set(names.length > 0 ? chosen : [])) {
      const change = rename(documentOf(sound.snapshot, file), token.start, 'renamed');
      if (!change || 'refusal' in change) continue;
      const said = change.warnings.join('\n');
      if (said.includes('by hand')) continue;
      const undo = make(change);
      const after = look(folder, variables);
      const about = `${token.text} in ${sound.nameOf(file)}`;
      expect(without(tally(after, after.serious), tally(sound, sound.serious)), about).toEqual([]);
      const withOldName = releasesOf(after).map((release, index) => {
        if (release.name !== 'renamed') return release;
        const { values, namespace } = before[index];
        const restored = (text: string) => text.replaceAll('renamed', token.text);
        return {
          ...release,
          name: token.text,
          chart: change.moves.length > 0 ? restored(release.chart) : release.chart,
          values: said.includes('the value ') ? values : release.values,
          namespace: said.includes('the namespace') ? namespace : release.namespace,
        };
      });
      expect(withOldName, about).toEqual(before);
      undo();
      accepted++;
    }
    if (isExample) expect(accepted).toBe(names.filter(({ token }) => !token.templated).length);
  });

  test('a move leaves every release as it was, or says what breaks', () => {
    const [folder, random] = [copy(), new Random(seed)];
    const sound = look(folder, variables);
    const before = releasesOf(sound);
    const top = normalizePath(folder);
    // Which files are entries goes by their names and folders, so those stay where they are.
    const paths = [...new Set(filesOf(sound).flatMap((file) => [file, folderOf(file)]))].filter(
      (path) =>
        path !== top &&
        !sound.entries.some(({ file }) => isInside(file, path) || isInside(path, file)),
    );
    const chosen = isExample ? paths : random.several(rounds, rounds, () => random.pick(paths));
    for (const from of new Set(paths.length > 0 ? chosen : [])) {
      const to = `${random.pick([`${top}/moved`, `${folderOf(from)}/one/deeper`])}/${nameOf(from)}`;
      const moves = [{ from, to }];
      const { edits, warnings } = followMoves(sound.snapshot, moves);
      if (isExample) expect(warnings).toEqual([]);
      if (warnings.length > 0) continue;
      const undo = make({ edits, moves });
      const after = look(folder, variables);
      const loads = after.loads.filter(({ options }) =>
        sound.entries.some(({ file }) => file === options.file),
      );
      expect(releasesOf({ ...after, loads }), sound.nameOf(from)).toEqual(before);
      undo();
    }
  });
});

import { describe, expect, test } from 'vitest';
import { rules, type Diagnostic } from '../../../server/src/rules';
import { cases } from './cases';
import {
  applyFix,
  CHART,
  check,
  labelsOf,
  parseFixture,
  type Settings,
  type Texts,
} from './fixture';

describe.each(Object.entries(cases))('%s', (_, group) => {
  test.each(group)('$name', ({ fixture, says, fixed, ...settings }) => {
    const { texts, expected } = parseFixture(fixture);
    const diagnostics = check(texts, settings);
    expect(labelsOf(diagnostics, texts)).toEqual(expected);
    if (says) expect(diagnostics.map(({ message }) => message).join('\n')).toContain(says);
    if (fixed) {
      const [fix] = diagnostics.flatMap((diagnostic) => diagnostic.fixes());
      expect(fix).toBeDefined();
      expect(Object.values(applyFix(texts, fix)).join('\n')).toContain(fixed);
    }
    expectFixesToMend(texts, diagnostics, settings);
  });
});

test.each(rules)(
  'the example of $code breaks that rule',
  ({ code, severity, example, isOffByDefault }) => {
    const texts = { ...example, ...CHART };
    const isOff = isOffByDefault || code === 'chart-not-fetched';
    const diagnostics = check(texts, { levels: isOff ? { [code]: severity } : undefined });
    const others = diagnostics.filter(
      (each) => each.code !== code && each.code !== 'selector-overridden',
    );
    expect(labelsOf(others, texts)).toEqual([]);
    expect(diagnostics).toContainEqual(expect.objectContaining({ code, severity }));
    expectFixesToMend(texts, diagnostics, {});
  },
);

/** Each fix must leave a subset of what there was, without the diagnostic that offered it. */
function expectFixesToMend(texts: Texts, diagnostics: Diagnostic[], settings: Settings) {
  for (const diagnostic of diagnostics) {
    for (const fix of diagnostic.fixes().filter(({ command }) => !command)) {
      const allowed = diagnostics.filter((other) => other !== diagnostic).map(({ code }) => code);
      const after = check(applyFix(texts, fix), settings);
      // Where one diagnostic stands for several files, creating one leaves the others.
      if (fix.create && diagnostic.message.includes('Likewise')) {
        expect(after.map(({ code }) => code)).toEqual([diagnostic.code]);
        expect(after[0].message).not.toContain(fix.title.replace('Create ', ''));
        continue;
      }
      const unexpected = after.filter(
        ({ code }) => !allowed.includes(code) || !allowed.splice(allowed.indexOf(code), 1),
      );
      expect(
        unexpected.map(({ message }) => message),
        fix.title,
      ).toEqual([]);
    }
  }
}

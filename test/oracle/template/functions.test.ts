import { expect, test } from 'vitest';
import { Random } from '../../fuzz/random';
import { DETERMINISTIC, GENERATED, TemplateGenerator } from '../../fuzz/templates';
import { FUNCTIONS, LANGUAGE } from './cases';
import { answer, differences } from './compare';

test('the edge cases of the language and the functions give what helmfile gives', async () => {
  const cases = [...LANGUAGE, ...FUNCTIONS];
  expect(cases.filter((template) => answer(template) === undefined)).toEqual([]);
  expect(await differences(cases)).toEqual([]);
});

test('every deterministic function gives what helmfile gives, on generated arguments', async () => {
  const generator = new TemplateGenerator(new Random(1));
  const succeeds = (template: string) => answer(template) instanceof Buffer;
  const coveredByHand = (name: string) =>
    FUNCTIONS.some(
      (text) =>
        new RegExp(`\\b${name}\\b`).test(text) && succeeds(text) && !text.includes(`"${name}`),
    );
  const untried = DETERMINISTIC.filter((name) => !GENERATED.includes(name) && !coveredByHand(name));
  const calls = GENERATED.flatMap((name) => {
    const all = Array.from({ length: 40 }, () => generator.call(name));
    const [sound, failing] = [all.filter(succeeds), all.filter((call) => !succeeds(call))];
    if (sound.length === 0 && !coveredByHand(name)) untried.push(name);
    // Each failure costs helmfile a file of its own.
    return [...sound.slice(0, 20), ...failing.slice(0, 1)];
  });
  // Two can only fail, and one needs a real certificate. Their failures are compared.
  expect(untried).toEqual(['call', 'buildCustomCert', 'fail']);
  expect(await differences(calls)).toEqual([]);
});

test('generated templates give what helmfile gives', async () => {
  const generator = new TemplateGenerator(new Random(2));
  const templates = Array.from({ length: 400 }, () => generator.template());
  expect(templates.filter((template) => answer(template) instanceof Buffer).length).toBeGreaterThan(
    200,
  );
  expect(await differences(templates)).toEqual([]);
});

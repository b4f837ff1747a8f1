// Finds the environments that are plainly not meant for use. People declare one, mostly `default`,
// so that a run without `-e` fails instead of reaching a cluster.
import type { Span } from '../../text/spans';
import type { Environment, Load, State } from '../model';

export interface Placeholder {
  readonly name: string;
  /** The `kubeContext` that no cluster has, or the `fail` that stops helmfile. */
  readonly span: Span;
  /** Unset where a `fail` is the sign. */
  readonly kubeContext?: string;
}

const words = (text: string) => new Set(text.split(/\s+/));
/** No real context has one of these in its name. */
const telltale = /invalid|placeholder|bogus|nonexist|doesnotexist|donotuse|nosuch|changeme/;
/** These also occur in real names, such as `kind-dummy`, so they count only among `fillers`. */
const refusals = words(`no not none null nil nope never nothing nowhere dont dummy fake void unset
  unused undefined unknown unspecified disabled forbidden missing required fail error wrong todo
  fixme tbd xxx noop please must specify select choose pick set`);
const fillers = words(`a an the this is be do to you your me it use used using exist exists existing
  existent real valid set selected specified default env environment context ctx kube kubecontext
  k8s cluster deploy here e with flag first one explicitly`);

const environmentName = String.raw`\$?\.Environment\.Name`;
const failsIn = new RegExp(
  String.raw`(\{\{-?\s*if\s+\(?(?:eq\s+${environmentName}\s+"([^"\n]+)"|eq\s+"([^"\n]+)"\s+${environmentName}|` +
    String.raw`${environmentName}\s*\|\s*eq\s+"([^"\n]+)")\)?\s*-?\}\}\s*\{\{-?\s*)fail\b`,
  'g',
);

/** The text before each is searched again, so their number is bounded. */
const mostGuards = 20;

/** The placeholders of an entry. A load in any of its environments gives the same ones. */
export function placeholdersOf(load: Load): Placeholder[] {
  const roots = load.roots.map(({ state }) => state);
  const found = new Map<string, Placeholder>();
  for (const placeholder of roots.flatMap((state) => guardsIn(load, state))) {
    if (!found.has(placeholder.name)) found.set(placeholder.name, placeholder);
  }
  const names = new Set(roots.flatMap(({ environments }) => [...environments.keys()]));
  for (const name of names) {
    const definitions = roots.flatMap(({ environments }) => environments.get(name) ?? []);
    const context = definitions.find(({ kubeContext }) => kubeContext?.value)?.kubeContext;
    if (!context || found.has(name) || definitions.some(hasContent)) continue;
    found.set(name, { name, span: context.origin, kubeContext: context.value });
  }
  // With no environment beside them, these are all that there is to check.
  const hasOther = [...names].some((name) => !found.has(name));
  return hasOther ? [...found.values()] : [];
}

/** Whether an environment's definition gives a run anything to work with. */
export function hasContent({ values, secrets, kubeContext }: Environment): boolean {
  if (values.length > 0 || secrets.length > 0) return true;
  return kubeContext !== undefined && kubeContext.value !== '' && !isBogus(kubeContext.value);
}

function isBogus(context: string): boolean {
  const spaced = context.replace(/([a-z])([A-Z])/g, '$1 $2').replaceAll("'", '');
  const parts = spaced.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
  return (
    telltale.test(parts.join('')) ||
    (/^\W{0,3}$/.test(context) && parts.length === 0) ||
    (parts.some((part) => refusals.has(part)) &&
      parts.every((part) => refusals.has(part) || fillers.has(part)))
  );
}

/** The places where a file calls `fail` for no other reason than the environment's name. */
function guardsIn({ options }: Load, { parts }: State): Placeholder[] {
  const files = new Set(parts.filter(({ rendered }) => rendered).map(({ span }) => span.file));
  return [...files].flatMap((file) => {
    const content = options.files.read(file);
    if ('problem' in content || !content.text.includes('fail')) return [];
    return [...content.text.matchAll(failsIn)]
      .slice(0, mostGuards)
      .filter(({ index }) => isUnconditional(content.text.slice(0, index)))
      .map(({ index, 1: head = '', ...groups }) => {
        const start = index + head.length;
        const name = groups[2] ?? groups[3] ?? groups[4] ?? '';
        return { name, span: { file, start, end: start + 'fail'.length } };
      });
  });
}

/** Whether every block that this text opens is closed again. */
function isUnconditional(before: string): boolean {
  const count = (pattern: RegExp) => before.match(pattern)?.length ?? 0;
  return count(/\{\{-?\s*(?:if|range|with|define|block)\b/g) === count(/\{\{-?\s*end\b/g);
}

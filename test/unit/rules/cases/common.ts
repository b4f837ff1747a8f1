import type { Case } from '../fixture';

/** A sound release, to which a fixture adds keys. */
export const web = `releases:
  - name: web
    chart: ./chart`;

export const gotmpl = '=== helmfile.yaml.gotmpl';

/** A case whose warning claims an effect, which the oracle suite holds to the real programs. */
export interface CaseWithEffect extends Case {
  /** Stands in what `helmfile template` prints. */
  prints?: string;
  /** A pattern for the arguments of a sync's `helm upgrade`, one line for each release. */
  upgrades?: RegExp;
  /** It needs the rig's repository and registry, which take the place of the hosts below. */
  isOnline?: true;
}

export const repositoryHost = 'charts.invalid';
export const registryAddress = 'registry.invalid/charts';

/** The files of `./chart`, which then prints all its values as JSON, and renders `rendered`. */
export const echoing = `=== chart/templates/values.yaml
kind: Values
values: {{ toJson .Values }}
rendered: {{ tpl (.Values.rendered | default "") . | toJson }}
`;

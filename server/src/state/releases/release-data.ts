// Builds the data that a release's values templates are rendered with.
import { unknownText } from '../../../../common/src/protocol';
import type { Template, Value, ValueMap } from '../../template';
import { folderOf } from '../../text/paths';
import {
  rawText,
  textOf,
  unset,
  type EnvironmentScope,
  type LoadedRelease,
  type State,
} from '../model';
import type { Reader } from '../sources/reader';
import { FolderRenderer } from '../sources/rendering';
import type { TemplateInput } from '../sources/values-files';
import { copyValues } from '../values/merge';
import { releaseData, scopeInputs, type StateOverrides } from '../values/template-data';

/**
 * What `.` is in a release's values templates. Without a release, the fields of `.Release` are
 * empty.
 */
export function dataOfRelease(state: State, release: LoadedRelease | undefined): Value {
  return dataOf(state, release, state.scope, state.values);
}

/**
 * Serves the values files of one release in order, so that each sees what the earlier ones changed
 * in `.Values`.
 */
export class ReleaseInput implements TemplateInput {
  readonly use = 'release-values';
  readonly release: string;
  seen: ValueMap;
  private scope: EnvironmentScope;

  constructor(
    private readonly reader: Reader,
    private readonly state: State,
    private readonly subject: LoadedRelease,
    readonly keeps: TemplateInput['keeps'],
    readonly standIns: TemplateInput['standIns'],
  ) {
    this.release = subject.name.value;
    this.seen = state.values;
    this.scope = state.scope;
  }

  inputs(): unknown[] {
    const { name, namespace, chart, version, idContext, ownLabels } = this.subject;
    const overrides = overridesOf(this.state);
    const inputs = scopeInputs(this.scope);
    inputs.push(overrides.namespace, overrides.kubeContext, overrides.chart);
    inputs.push(rawText(name), rawText(namespace));
    inputs.push(rawText(chart), rawText(version), rawText(idContext));
    for (const [key, label] of ownLabels) inputs.push(key, rawText(label));
    return inputs;
  }

  data(): Value {
    return dataOf(this.state, this.subject, this.scope, this.seen);
  }

  onChange(template: Template): void {
    this.seen = copyValues(this.seen);
    this.scope = { ...this.scope, values: copyValues(this.scope.values) };
    const renderer = new FolderRenderer(this.reader, folderOf(template.file));
    renderer.render(template, this.data(), { keepMutations: true });
  }
}

function dataOf(
  state: State,
  release: LoadedRelease | undefined,
  scope: EnvironmentScope,
  values: ValueMap,
): Value {
  return releaseData(scope, values, overridesOf(state), {
    name: rawText(release?.name ?? unset),
    namespace: rawText(release?.namespace ?? unset),
    chart: rawText(release?.chart ?? unset),
    version: rawText(release?.version ?? unset),
    kubeContext: rawText(release?.idContext ?? unset),
    labels: new Map([...(release?.ownLabels ?? [])].map(([key, label]) => [key, rawText(label)])),
    nodeOf: (key) => release?.[key === 'kubeContext' ? 'idContext' : key].node,
    nodeOfLabel: (key) => release?.ownLabels.get(key)?.node,
  });
}

function overridesOf({ namespace, kubeContext, fields }: State): StateOverrides {
  const own = (key: string) => textOf(fields.get(key)?.value) ?? '';
  return {
    namespace: namespace === unknownText ? own('namespace') : namespace,
    kubeContext: kubeContext === unknownText ? own('kubeContext') : kubeContext,
    chart: own('chart'),
  };
}

// The OS variables that would send a run somewhere that its plan does not show. Runs are started
// without them, and the server loads files without them, so that both see the same releases.

export type Variables = Readonly<Record<string, string | undefined>>;

const retargeting = ['HELMFILE_NAMESPACE', 'HELMFILE_KUBE_CONTEXT', 'HELM_KUBEAPISERVER'];

/** Windows ignores the case of a variable's name. */
export function isRetargeting(name: string): boolean {
  return retargeting.includes(name.toUpperCase());
}

export function withoutRetargeting<Value>(
  variables: Readonly<Record<string, Value>>,
): Record<string, Value> {
  return Object.fromEntries(Object.entries(variables).filter(([name]) => !isRetargeting(name)));
}

// Flags that reach Helm through helmfile, from a setting or from `helmDefaults.args`.

/** Helm's flags whose value may follow as a word of its own and look like a release's name. */
export const helmValueFlags = new Set([
  '--api-versions',
  '--burst-limit',
  '--ca-file',
  '--cascade',
  '--cert-file',
  '--color',
  '--description',
  '--history-max',
  '--key-file',
  '--keyring',
  '--kube-apiserver',
  '--kube-as-group',
  '--kube-as-user',
  '--kube-ca-file',
  '--kube-context',
  '--kube-tls-server-name',
  '--kube-token',
  '--kube-version',
  '--kubeconfig',
  '--labels',
  '--namespace',
  '--output',
  '--password',
  '--post-renderer',
  '--post-renderer-args',
  '--qps',
  '--registry-config',
  '--repo',
  '--repository-cache',
  '--repository-config',
  '--server-side',
  '--set',
  '--set-file',
  '--set-json',
  '--set-literal',
  '--set-string',
  '--timeout',
  '--username',
  '--values',
  '--version',
  '-f',
  '-l',
  '-n',
  '-o',
]);

const redirection = /^(--namespace|--kube-context|--kubeconfig|--kube-apiserver|-n)=?(.*)$/s;

/** The flags that choose a cluster or a namespace, each with its value. */
export function redirectionsIn(args: string[]): { flag: string; value: string | undefined }[] {
  const words = wordsOf(args);
  return words.flatMap((word, index) => {
    const [, flag, joined] = redirection.exec(word) ?? [];
    return flag ? { flag, value: joined || words[index + 1] } : [];
  });
}

/** Whether a word is no flag and no flag's value. `helm uninstall` takes it for one more release. */
export function namesRelease(args: string[]): boolean {
  const words = wordsOf(args);
  return words.some(
    (word, index) =>
      /^[a-z\d][a-z\d.-]*$/.test(word) && !helmValueFlags.has(words[index - 1] ?? ''),
  );
}

/** helmfile splits these at spaces. */
function wordsOf(args: string[]): string[] {
  return args.flatMap((argument) => argument.split(/\s+/)).filter(Boolean);
}

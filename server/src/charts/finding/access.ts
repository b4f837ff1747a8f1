// Reads how a state says to reach a repository, as helmfile hands that to Helm.
import type { Access, ChartSource } from '../../../../common/src/chart-protocol';
import { secretReference } from '../../../../common/src/secrets';
import {
  resolveFrom,
  writtenValue,
  type Load,
  type LoadedRelease,
  type Repository,
  type State,
} from '../../state';
import { readBool } from '../../state/schema';
import { nativePath } from '../../text/paths';
import { entryOf } from '../../yaml';

export function accessOf(
  { options: { files, variables } }: Load,
  state: State,
  { node, name }: Repository,
): Pick<ChartSource, 'access' | 'loginAdvice'> {
  const field = (key: string) => writtenValue(entryOf(node, key));
  const isHidden = (key: string) =>
    field(key)?.unknown !== undefined || secretReference.test(field(key)?.value ?? '');
  const text = (key: string) => (isHidden(key) ? undefined : field(key)?.value);
  const isOn = (key: string) => readBool(entryOf(node, key)?.value) === true;
  const path = (key: string) => {
    const written = text(key);
    return written ? nativePath(resolveFrom(files, state.cwd, written)) : undefined;
  };
  const prefix = (name?.value ?? '').replaceAll('-', '_').toUpperCase();
  const username = text('username') || variables?.[`${prefix}_USERNAME`];
  const password = text('password') || variables?.[`${prefix}_PASSWORD`];
  const login = username && password ? { username, password } : undefined;
  const [certFile, keyFile] = [path('certFile'), path('keyFile')];
  const needsHelmfile = isHidden('username') || isHidden('password') || text('managed');
  return {
    access: {
      login,
      caFile: path('caFile'),
      ...(certFile && keyFile ? { certFile, keyFile } : {}),
      registryConfig: path('registryConfig'),
      passCredentials: isOn('passCredentials'),
      skipTlsVerify: isOn('skipTLSVerify'),
      plainHttp: isOn('plainHttp'),
    },
    loginAdvice:
      needsHelmfile && !login
        ? `Only helmfile can tell its login. Run "helmfile repos" once, or set ${prefix}_USERNAME and ${prefix}_PASSWORD.`
        : undefined,
  };
}

/** A release and `helmDefaults` can each lower the demands on the connection too. */
export function withOptionsOf(state: State, release: LoadedRelease, access: Access): Access {
  const isOn = (key: string) =>
    [release.fields, state.helmDefaults].some((fields) => readBool(fields.get(key)?.value));
  return {
    ...access,
    plainHttp: access.plainHttp || isOn('plainHttp'),
    skipTlsVerify: access.skipTlsVerify || isOn('insecureSkipTLSVerify'),
  };
}

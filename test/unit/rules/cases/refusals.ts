import { gotmpl, registryAddress, repositoryHost, web, type CaseWithEffect } from './common';

const online = { real: false, isOnline: true } as const;
const withDependencies = { real: ['template'] };
const declared = `repositories: [{ name: acme, url: 'http://${repositoryHost}' }]`;
const release = (keys: string) => `releases: [{ name: web, ${keys} }]\n`;
const pulled = (keys: string) => release(`plainHttp: true, ${keys}`);
const repository = (keys: string) => `repositories: [{ ${keys} }]\n${web}\n`;
const registry = (url: string, chart: string) =>
  `repositories: [{ name: acme, oci: true, plainHttp: true, url: ${url} }]\n${release(`chart: ${chart}`)}`;
const side = '=== side/Chart.yaml\n{ apiVersion: v2, name: side, version: 1.2.0 }\n';
const depending = (items: string) => `${web}\n    dependencies: [${items}]\n${side}`;
const dependency = (text: string) => `‹invalid-dependency|${text}›`;
const hook = (keys: string, event = 'prepare') =>
  `${web}\n    hooks:\n      - { events: [${event}], ${keys} }\n`;
const command = (text: string) => `‹hook-command|${text}›`;

const versions: CaseWithEffect[] = [
  {
    name: "`latest` for a repository's chart",
    fixture: `${declared}\n${release('chart: acme/web, version: ‹invalid-version|latest›')}`,
    says: 'Leave it out',
    ...online,
  },
  {
    name: 'a version with four numbers',
    fixture: `${declared}\n${release('chart: acme/web, version: ‹invalid-version|1.2.0.1›')}`,
    ...online,
  },
  {
    name: "a tag on a repository's chart",
    fixture: `${declared}\n${release('chart: ‹invalid-version|acme/web:1.2.0›')}`,
    ...online,
  },
  {
    name: "a word as the tag of a registry's chart",
    fixture: pulled(`chart: ‹invalid-version|'oci://${registryAddress}/web:stable'›`),
    ...online,
  },
  {
    name: "a range for a registry's chart",
    fixture: pulled(`chart: 'oci://${registryAddress}/web', version: '>= 1.0, < 2'`),
    ...online,
  },
  {
    name: 'a word that a variable may replace',
    fixture: `${gotmpl}\n${declared}\n${release('chart: acme/web, version: ‹warning invalid-version|{{ env "V" | default "latest" }}›')}`,
    real: ['build'],
  },
  { name: 'any version for a local chart', fixture: `${web}\n    version: latest\n` },
  {
    name: 'a range for a folder of manifests',
    fixture: `${release('chart: ./raw, version: ‹invalid-version|~1.2›')}=== raw/a.yaml\napiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\n`,
    ...withDependencies,
  },
  { name: 'a range of Kubernetes', fixture: `kubeVersion: ‹invalid-version|'>=1.30'›\n${web}\n` },
];

const repositories: CaseWithEffect[] = [
  {
    name: 'a registry without `oci`',
    fixture: repository(`name: acme, url: ‹invalid-repository|'oci://${registryAddress}'›`),
    ...online,
  },
  {
    name: 'an address without a scheme',
    fixture: repository(`name: acme, url: ‹invalid-repository|'${repositoryHost}'›`),
    ...online,
  },
  {
    name: 'a bad address under skipDeps',
    fixture: `helmDefaults: { skipDeps: true }\n${repository(`name: acme, url: ‹warning invalid-repository|'${repositoryHost}'›`)}`,
    ...online,
  },
  {
    name: 'a reference as an address',
    fixture: repository('name: acme, url: ‹invalid-repository|ref+echo://address›'),
    says: 'fetchSecretValue',
    ...withDependencies,
  },
  {
    name: 'a reference as a password',
    fixture: repository(
      `name: acme, url: 'http://${repositoryHost}', password: ‹warning invalid-repository|ref+echo://word›`,
    ),
    ...online,
  },
  {
    name: 'a name with a slash',
    fixture: repository(`name: ‹invalid-repository|a/b›, url: 'http://${repositoryHost}'`),
    ...online,
  },
  {
    name: 'a repository without a name',
    fixture: repository(`url: ‹invalid-repository|'http://${repositoryHost}'›`),
    ...online,
  },
  {
    name: 'the scheme of a plugin',
    fixture: repository("name: acme, url: 's3://bucket/charts'"),
  },
  {
    name: 'a registry with a scheme',
    fixture: registry(`‹invalid-repository|http://${registryAddress}›`, 'acme/web'),
    fixed: `url: ${registryAddress}`,
    ...online,
  },
  {
    name: 'a registry with a slash at its end',
    fixture: registry(`‹invalid-repository|${registryAddress}/›`, 'acme/web'),
    ...online,
  },
  { name: 'a sound registry', fixture: registry(registryAddress, 'acme/web'), ...online },
  {
    name: 'a registry with a scheme that no release uses',
    fixture: registry(`‹warning invalid-repository|oci://${registryAddress}›`, './chart'),
    ...withDependencies,
  },
  {
    name: 'a name that an earlier file has added',
    fixture: `helmfiles: [sub.yaml]\nrepositories: [{ name: acme, url: ‹warning invalid-repository|'http://${repositoryHost}/none/'› }]\n${release('chart: acme/web')}=== sub.yaml\n${declared}\nreleases: [{ name: db, chart: acme/web }]\n`,
    says: 'this address is not used',
    ...online,
  },
];

const dependencies: CaseWithEffect[] = [
  { name: 'a sound dependency', fixture: depending('{ chart: ./side, version: "*" }') },
  {
    name: 'a dependency without a version',
    fixture: depending(`{ ${dependency('chart')}: ./side }`),
  },
  {
    name: 'a dependency with a word for a version',
    fixture: depending(`{ chart: ./side, version: ${dependency('latest')} }`),
  },
  {
    name: 'a dependency of another version',
    fixture: depending(`{ chart: ./side, version: ${dependency('2.0.0')} }`),
    fixed: 'version: 1.2.0 }]',
  },
  {
    name: 'a dependency without a chart',
    fixture: depending(`{ ${dependency('version')}: 1.2.0 }`),
  },
  {
    name: 'a dependency that is not there',
    fixture: depending(`{ chart: ${dependency('./gone')}, version: 1.2.0 }`),
  },
  {
    name: 'a dependency in a folder of another name',
    fixture: `${depending(`{ chart: ${dependency('./cache')}, version: 1.2.0 }`)}${side.replace('side/', 'cache/')}`,
    says: 'is called `side`',
  },
  {
    name: 'a dependency at an address',
    fixture: depending(`{ chart: ${dependency("'file://side'")}, version: 1.2.0 }`),
  },
  {
    name: 'an alias with a dot',
    fixture: depending(`{ chart: ./side, version: 1.2.0, alias: ${dependency('a.b')} }`),
  },
  {
    name: 'one dependency twice',
    fixture: depending(
      `{ chart: ./side, version: 1.2.0 }, { chart: ${dependency('./side')}, version: 1.2.0 }`,
    ),
  },
  {
    name: 'a dependency without a version, under skipDeps',
    fixture: `helmDefaults: { skipDeps: true }\n${depending(`{ ${dependency('chart')}: ./side }`)}`,
  },
].map((each) => ({ ...each, ...withDependencies }));

const hooks: CaseWithEffect[] = [
  { name: 'a command line', fixture: hook(`command: ${command('/bin/sh -c true')}`) },
  {
    name: 'a command line with an action',
    fixture: hook(`command: ${command("'echo {{ .Release.Name }}'")}`),
  },
  { name: 'an action with blanks', fixture: hook(`command: '{{ print "echo" }}'`) },
  {
    name: 'a command line in a cleanup hook',
    fixture: hook('command: ‹warning hook-command|echo done›', 'cleanup'),
  },
  {
    name: 'a script whose path has a blank',
    fixture: `${hook('command: sh, args: [my scripts/a.sh]')}=== my scripts/a.sh\ntrue\n`,
  },
  {
    name: 'a missing script',
    fixture: `${hook(`command: ${command('./scripts/setp.sh')}`)}=== scripts/setup.sh\ntrue\n`,
    fixed: './scripts/setup.sh',
  },
  {
    name: 'a missing script of a shell',
    fixture: hook(`command: sh, args: [${command('setup.sh')}]`),
  },
  {
    name: 'a script that an earlier hook makes',
    fixture: `hooks: [{ events: [prepare], command: touch, args: [a.sh] }]\n${hook('command: sh, args: [‹warning hook-command|a.sh›]')}`,
  },
  {
    name: 'a script without `./`',
    fixture: `${hook(`command: ${command('setup.sh')}`)}=== setup.sh\ntrue\n`,
    fixed: './setup.sh',
  },
  { name: 'a folder for a command', fixture: hook(`command: ${command('./chart')}`) },
  {
    name: 'a missing script after `-c`',
    fixture: hook(`command: sh, args: [-c, ${command('./setup.sh')}]`),
  },
  {
    name: 'a flag and its value in one argument',
    fixture: hook('command: helm, args: [env, ‹warning hook-command|-n shop›]'),
  },
  { name: 'a home folder', fixture: hook(`command: ${command('~/bin/setup')}`) },
  {
    name: 'several arguments in one',
    fixture: hook(`command: helm, args: [${command('version --short')}]`),
  },
  {
    name: 'a command line without `-c`',
    fixture: hook(`command: sh, args: [${command('echo a')}]`),
  },
  { name: 'a command line after `-c`', fixture: hook("command: sh, args: [-c, 'echo a | cat']") },
  {
    name: 'a pipe among the arguments',
    fixture: hook("command: echo, args: [a, ‹warning hook-command|'|'›, cat]"),
  },
];

const references: CaseWithEffect[] = [
  {
    name: 'an unknown scheme in a values file',
    fixture: `${web}\n    values: [v.yaml]\n=== v.yaml\nurl: db://‹invalid-reference|ref+eco›://me+@host\n`,
    fixed: 'ref+echo://me',
  },
  {
    name: 'an unknown scheme under set',
    fixture: `${web}\n    set: [{ name: a, value: '‹invalid-reference|ref+aws-ssm›://a/b' }]\n`,
    says: '`awsssm`',
  },
  {
    name: 'an unknown scheme in a state value that a template prints',
    fixture: `values: [a: ‹invalid-reference|ref+nothing›://a/b]\n${web}\n    values: [v.gotmpl]\n=== v.gotmpl\na: {{ .Values.a }}\n`,
  },
  {
    name: 'an unknown scheme in a state value that nothing reads',
    fixture: `values: [a: ‹warning invalid-reference|ref+nothing›://a/b]\n${web}\n`,
  },
  {
    name: 'an unknown scheme in fetchSecretValue',
    fixture: `${web}\n    values: [v.gotmpl]\n=== v.gotmpl\na: {{ fetchSecretValue "‹invalid-reference|ref+nothing›://a/b" }}\nb: {{ "ref+nothing://a/b" | ‹invalid-reference|fetchSecretValue› }}\n`,
  },
  {
    name: 'an unknown scheme in a comment, and in a branch that is not taken',
    fixture: `${web}\n    values: [v.gotmpl]\n=== v.gotmpl\n# ref+nothing://a/b\na: ref+ECHO://ab{{ if false }}{{ fetchSecretValue "ref+nothing://a/b" }}{{ end }}\n`,
  },
  {
    name: 'a reference with one slash',
    fixture: `${web}\n    values: [a: '‹warning invalid-reference|ref+vault›:/a/b']\n`,
  },
];

export const refusals = [...versions, ...repositories, ...dependencies, ...hooks, ...references];

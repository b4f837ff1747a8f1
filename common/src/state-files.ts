// Tells helmfile's state files from other YAML by their text. It cannot parse them, since they may
// be templates, or broken. The server finds entries with it, and the client decides whether to start.

/** How many bytes from a file's start are read first. They nearly always rule other YAML out. */
export const headSize = 16 * 1024;

/** The top-level keys of a state file. A test holds this list to the server's key table. */
export const stateKeys: ReadonlySet<string> = new Set(
  `releases repositories environments helmDefaults templates defaultInherit bases helmfiles values
  commonLabels hooks namespace kubeContext chart helmBinary kustomizeBinary lockFilePath kubeVersion
  apiVersions missingFileHandler missingFileHandlerConfig llm filepath renderedvalues`.split(/\s+/),
);

/**
 * Top-level keys that give away a workflow, a pipeline, a Kubernetes object, a chart or a
 * kustomization.
 */
const foreignKeys = /^(?:jobs|"?on"?|stages|steps|runs|tasks|services|apiVersion|kind|resources):/m;
/** helmwave also has `repositories` and `releases`, and these beside them. */
const helmwaveKeys = ['project', 'version', 'registries', 'monitors', 'lifecycle'];
/** The keys of helmwave's releases that helmfile's lack. helmfile writes none in snake case. */
const foreignReleaseKey = /^(?:tags|store|options|context|lifecycle|monitors|[a-z]+_[a-z_]+)$/;
/** helmwave's users keep these in an anchor at the top. */
const helmwaveOption =
  /^ +(?:create_namespace|depends_on|wait_for_jobs|max_history|offline_kube_version):/m;
/** The folders of CI systems and other tools, whose YAML is their own, or a copy. */
const foreignFolder =
  /(?:^|\/)\.(?:github|gitlab|gitea|forgejo|circleci|buildkite|helmwave|terraform|terragrunt-cache|venv|cache)\//;
const valuesName = /(?:^|[-_.])values[-_.][^/]*$/;

/** Whether a file is worth reading to see if it is a state file. The path is within the workspace. */
export function mayHoldState(relativePath: string): boolean {
  return /\.(?:ya?ml|gotmpl)$/.test(relativePath) && !foreignFolder.test(relativePath);
}

/**
 * The lenient test, for a file that its name or a setting proposes. A misspelt key must not rule
 * such a file out.
 */
export function mayBeState(text: string): boolean {
  return /^(?:releases|helmfiles|helmDefaults):/m.test(text) || !foreignKeys.test(text);
}

/** Whether the start of a long file already shows that it belongs to another tool. */
export function isRuledOut(head: string): boolean {
  return foreignKeys.test(head);
}

/**
 * The strict test, for a file that nobody has pointed at. It must have something to deploy, since
 * a base with only settings is of no use by itself.
 */
export function isStateFile(name: string, text: string): boolean {
  if (!/^(?:rel[a-z]{3,6}|helmfiles):/m.test(text) || isOtherTools(name, text)) return false;
  const blocks = topLevelBlocks(text);
  const isSigned = blocks.has('helmDefaults') || /helmfile/i.test(name);
  // Keys that start with a dot only hold anchors.
  const keys = [...blocks.keys()].filter((key) => !key.startsWith('.'));
  const strangers = keys.filter((key) => !stateKeys.has(key)).length;
  // One stray key is a mistake to report. Where they outnumber helmfile's, the file is not ours.
  if (!isSigned && (strangers > keys.length - strangers || valuesName.test(name))) return false;
  return isList(blocks.get('helmfiles') ?? '') || hasReleases(blocks, isSigned);
}

/** The test for a file that the user has opened or named. A base passes it too. */
export function looksLikeState(name: string, text: string): boolean {
  if (!/\.(?:ya?ml|gotmpl)$/.test(name) || isOtherTools(name, text)) return false;
  if (/^(?:helmfiles|helmDefaults):/m.test(text) || isStateFile(name, text)) return true;
  if (/helmfile/i.test(name)) {
    return /^(?:releases|bases|repositories|environments|templates):/m.test(text);
  }
  return (
    !valuesName.test(name) && /^releases:/m.test(text) && hasReleases(topLevelBlocks(text), false)
  );
}

/** What stands under each top-level key, up to the next. A key that comes again adds to its text. */
export function topLevelBlocks(text: string): Map<string, string> {
  const blocks = new Map<string, string>();
  const pieces = text.split(/^([.\w][\w.-]*):(?=\s|$)/m);
  for (let index = 1; index < pieces.length; index += 2) {
    const [key = '', block = ''] = pieces.slice(index, index + 2);
    blocks.set(key, (blocks.get(key) ?? '') + block);
  }
  return blocks;
}

function isOtherTools(name: string, text: string): boolean {
  return foreignKeys.test(text) || /helmwave/i.test(name);
}

/** Whether what follows a key starts as a list, or as a template that may write one. */
function isList(block: string): boolean {
  const first = /^[ \t]*(?:&\S+[ \t]+)?([^\s#&].?)/m.exec(block)?.[1] ?? '';
  return /^(?:-|\[|\{\{)/.test(first);
}

function hasReleases(blocks: ReadonlyMap<string, string>, isSigned: boolean): boolean {
  const misspelt = [...blocks.keys()].find((key) => /^rel[a-z]{3,6}$/.test(key));
  const block = blocks.get('releases') ?? blocks.get(misspelt ?? '');
  if (block === undefined || !isList(block)) return false;
  const fields = fieldsOfItems(block);
  const has = (...keys: string[]) => fields.some(({ key }) => keys.includes(key));
  const isGenerated = fields.length === 0 && block.includes('{{');
  if (isSigned) return fields.length > 0 || isGenerated;

  const isForeign =
    helmwaveKeys.some((key) => blocks.has(key)) ||
    [...blocks].some(([key, text]) => key.startsWith('.') && helmwaveOption.test(text)) ||
    fields.some(({ key, holdsMap }) => (key === 'chart' ? holdsMap : foreignReleaseKey.test(key)));
  if (isForeign) return false;
  // A release without a chart of its own gets one from a template, which may be in a base.
  const hasAny = (...keys: string[]) => keys.some((key) => blocks.has(key));
  if (isGenerated) return hasAny('bases', 'repositories', 'environments', 'templates');
  return has('chart', 'inherit', '<<') || (has('name') && hasAny('defaultInherit', 'bases'));
}

/** The keys of the first items of a list. Those of maps further down, such as values, are left out. */
function fieldsOfItems(block: string): { key: string; holdsMap: boolean }[] {
  const text = block.slice(0, 20_000);
  if (/^\s*(?:\[|- +\{(?!\{))/.test(text.replace(/#.*/g, ''))) {
    // In flow style the depth of a key is not plain to see, so only those that speak for helmfile count.
    const keys = text.matchAll(/(?:[{,] *|^[ -]*)(name|chart|inherit|<<): *(\{(?!\{))?/gm);
    return [...keys].map(([, key = '', brace]) => ({ key, holdsMap: brace !== undefined }));
  }
  const lines = [...text.matchAll(/^( *(?:- +)?)([\w<]+):(?!\S)(.*)/gm)];
  const depth = lines[0]?.[1]?.length ?? 0;
  return lines.flatMap(([, indent = '', key = '', value = ''], index) => {
    if (indent.length !== depth) return [];
    const opensMap = (lines[index + 1]?.[1]?.length ?? 0) > depth && /^\s*(?:[&#].*)?$/.test(value);
    return { key, holdsMap: opensMap || /^\s*\{(?!\{)/.test(value) };
  });
}

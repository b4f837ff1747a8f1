// Finds why a secrets file could not be decrypted, in what helmfile printed. Helm's last line says
// only that a plugin failed, and helm-secrets adds that the file is not encrypted even where it is.

const decryptCall =
  /^ +\d+: secrets \(7 bytes\)\r?\n +\d+: (?:decrypt|view) .*\r?\n +\d+: (.*) \(\d+ bytes\)/m;
const stderrBlock = /^STDERR:\r?\n([^]*?)(?:\n\s*COMBINED OUTPUT:|$(?![^]))/m;
const ownRemark =
  /^\s*(\[helm-secrets\] (Error while decrypting file|File is not encrypted)|Error: plugin "secrets")/;

/** The file and the words of sops, whose first line is enough for a row. */
export function decryptionFailureIn(stderr: string): string | undefined {
  const call = decryptCall.exec(stderr);
  if (!call) return otherCauseIn(stderr);
  const block = stderrBlock.exec(stderr.slice(call.index))?.[1] ?? '';
  const said = block
    .split(/\r?\n/)
    .filter((line) => line.trim() && !ownRemark.test(line))
    .map((line) => line.replace(/^ {2}/, ''))
    .join('\n');
  if (said) return `${call[1]} could not be decrypted: ${said}`;
  return block.includes('File is not encrypted') ? `${call[1]} is not encrypted.` : undefined;
}

/** For an environment's secrets, helmfile prints the cause first, and reports only a count. */
function otherCauseIn(stderr: string): string | undefined {
  const [, cause] = /^(\S.*)\r?\nin \S.*failed loading environment secrets/m.exec(stderr) ?? [];
  return cause && `The environment's secrets could not be loaded: ${cause}`;
}

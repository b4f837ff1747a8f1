// Asks helmfile which releases a step's arguments select, before the step starts.
import type { Deployment } from '../../../../common/src/protocol';
import { listed } from '../../../../common/src/wording';
import type { Address } from '../../plan/model/plan';
import type { PreparedPlan } from '../../plan/prepare';
import { listCommandOf, type HelmfileAction } from '../../plan/step-commands';
import { decryptionFailureIn } from '../../programs/decryption';
import { failureReason } from '../../programs/failure';
import type { KnownSecrets } from '../../programs/known-secrets';
import { runListening } from '../../programs/learning-run';
import type { ProgramResult } from '../../programs/read-only';
import { fieldAt, textAt } from '../../util/untyped';

interface Listing {
  objection?: string;
  /** What helmfile printed, masked, where it failed. */
  output?: string;
}

/** Selectors cannot always name a release, so helmfile's own `list` must agree with the plan. */
export async function checkListing(
  prepared: PreparedPlan,
  action: HelmfileAction,
  concurrency: number,
  bounds: { signal: AbortSignal; secrets: KnownSecrets },
  variables: Record<string, string> = {},
): Promise<Listing> {
  const rows: string[] = [];
  for (const selectors of portionsOf(action.address)) {
    const address = { ...action.address, selectors };
    const listing = listCommandOf(prepared, { ...action, address }, concurrency);
    const command = { ...listing, env: { ...listing.env, ...variables } };
    // This also teaches the environment's secrets, whose decryption passes no gate.
    const result = await runListening(command, bounds);

    const none = result.exitCode === 3 && result.stderr.includes('no releases found');
    const found = none ? [] : result.exitCode === 0 ? rowsOf(result.stdout) : undefined;
    if (!found) return { objection: failureOf(result), output: result.stderr };
    rows.push(...found);
  }
  const missing = action.address.reached.map(rowOf);
  const extra = rows.filter((row) => {
    const index = missing.indexOf(row);
    return index < 0 || missing.splice(index, 1).length === 0;
  });
  const differences = [
    ...(extra.length > 0 ? [`would act on ${listed(extra)}`] : []),
    ...(missing.length > 0 ? [`does not find ${listed(missing)}`] : []),
  ];
  if (differences.length === 0) return {};
  const objection = `helmfile does not agree with the plan: it ${differences.join(', and ')}. "Resolve with helmfile" plans from its own answer.`;
  return { objection };
}

/** Whether a run decrypts secrets files. Only a listing learns those of an environment. */
export function decrypts({ requires }: Deployment): boolean {
  return requires.some(({ kind, name }) => kind === 'plugin' && name === 'secrets');
}

/** `list` never returns once more state files than this have a release for it. */
const mostFiles = 100;

/** The address's own selectors or, where they are too much for one list, sets that add up to them. */
function portionsOf({ selectors, reached }: Address): string[][] {
  if (new Set(reached.map(({ state }) => state)).size <= mostFiles) return [selectors];
  const names = [...new Set(reached.map(({ name }) => name))];
  const all = selectors.length > 0 ? selectors : names.map((name) => `name=${name}`);
  const size = mostFiles / 2;
  const portions = Array.from({ length: Math.ceil(all.length / size) }, (_, index) =>
    all.slice(index * size, (index + 1) * size),
  );
  const everythingElse = [names.map((name) => `name!=${name}`).join(',')];
  return selectors.length > 0 ? portions : [...portions, everythingElse];
}

function failureOf(result: ProgramResult): string {
  const undecrypted = decryptionFailureIn(result.stderr);
  if (undecrypted) return undecrypted;
  const reason = result.exitCode === 0 ? 'Its output is not a list.' : failureReason(result);
  return `helmfile list, which checks the targets, failed. ${reason}`;
}

function rowsOf(stdout: string): string[] | undefined {
  try {
    // A template's `exec` or a plugin may print before the list.
    const rows: unknown = JSON.parse(stdout.trimEnd().split('\n').at(-1) ?? '');
    if (!Array.isArray(rows)) return undefined;
    return rows
      .filter((row) => fieldAt(row, 'enabled') !== false)
      .map((row) =>
        rowOf({
          name: textAt(row, 'name'),
          namespace: textAt(row, 'namespace'),
          installed: fieldAt(row, 'installed') !== false,
        }),
      );
  } catch {
    return undefined;
  }
}

function rowOf(row: { name: string; namespace: string; installed: boolean }): string {
  const id = row.namespace ? `${row.namespace}/${row.name}` : row.name;
  return row.installed ? id : `${id} (installed: false)`;
}

// Answers the client's requests for deployments and selections, and caches the answers.
import { cached } from '../../../../common/src/collections';
import type {
  Deployment,
  DeploymentParams,
  Resolution,
  Selection,
  SelectParams,
} from '../../../../common/src/protocol';
import { selectReleases, type Load } from '../../state';
import { normalizePath } from '../../text/paths';
import type { EntryLoader } from '../../workspace/entry-loader';
import type { Workspace } from '../../workspace/workspace';
import type { Checker } from '../checking/checker';
import { describeLoad, invocationOf } from './describe-load';
import { inputsOf, inputsWithoutLoad, resolvedFingerprint } from './inputs';
import { everyPlace, keysOf, resolveDeployment, selectResolved } from './resolution';
import { findSecrets, type FoundSecrets } from './secret-values';

/** Our own account of an entry. It has no `load` where loading or describing it has crashed. */
interface Own {
  deployment: Deployment;
  load?: Load;
}

/** Describes what helmfile would deploy, from our own load or from the real helmfile's answer. */
export class DeploymentProvider {
  private readonly described = new WeakMap<Load, Deployment>();
  private readonly secrets = new WeakMap<Load, FoundSecrets>();
  /**
   * The deployments that the real helmfile resolved, by entry and environment. Each holds for as
   * long as its fingerprint does.
   */
  private readonly resolved = new Map<string, Deployment>();

  constructor(
    private readonly workspace: Workspace,
    private readonly checker: Checker,
    private readonly onError: (error: unknown) => void,
  ) {}

  get(params: DeploymentParams): Deployment {
    const own = this.own(params);
    const deployment = this.resolutionOf(own) ?? own.deployment;
    const answer =
      params.withSecrets && own.load ? this.withSecrets(deployment, own.load) : deployment;
    // The search for undeclared releases asks for every environment of every entry.
    this.checker.releaseIfSpare(this.workspace.entry(params.entry), answer.environment);
    return answer;
  }

  /** The paths on which a deployment rests, as the disk was last seen. Undefined where only helmfile knows them all. */
  pathsBehind(params: DeploymentParams): Set<string> | undefined {
    if (this.workspace.files.stat(normalizePath(params.entry)) === 'missing') return undefined;
    const { load, deployment } = this.own(params);
    if (!load || params.withSecrets || this.resolved.has(keyOf(deployment))) return undefined;
    return this.workspace.entry(params.entry).pathsBehind(load.environment);
  }

  select(params: SelectParams): Selection {
    const own = this.own(params);
    const resolved = this.resolutionOf(own);
    this.checker.releaseIfSpare(this.workspace.entry(params.entry), own.deployment.environment);
    if (resolved || !own.load) return selectResolved(resolved ?? own.deployment, params.selectors);
    const { error, matched, reached, undecided } = selectReleases(own.load, params.selectors);
    if (error !== undefined) return { error, matched: [], reached: [], undecided: [] };
    return { matched: keysOf(matched), reached: keysOf(reached), undecided: keysOf(undecided) };
  }

  resolve(resolution: Resolution): Deployment {
    const own = this.own(resolution);
    const earlier = this.resolutionOf(own);
    if (![own.deployment.fingerprint, earlier?.fingerprint].includes(resolution.fingerprint)) {
      throw new Error('The files changed while helmfile was running. Resolve again.');
    }
    const answer = resolveDeployment(own.deployment, resolution.build, this.workspace);
    const resolved = { ...answer, fingerprint: this.fingerprintOf(answer, own) };
    this.resolved.set(keyOf(resolved), resolved);
    return resolved;
  }

  private own(params: DeploymentParams): Own {
    const entry = this.workspace.entry(params.entry);
    try {
      const load = entry.load(params.environment);
      return { load, deployment: cached(this.described, load, () => this.describe(entry, load)) };
    } catch (error) {
      this.onError(error);
      return { deployment: this.crashed(entry, params.environment ?? environmentOf(entry), error) };
    }
  }

  private describe(entry: EntryLoader, load: Load): Deployment {
    const { diagnostics } = this.checker.check(entry, load.environment);
    const described = describeLoad(load, entry, diagnostics, this.workspace);
    return { ...described, ...inputsOf(load, entry, this.workspace) };
  }

  /** It has no releases, but all that it takes to ask helmfile. */
  private crashed(entry: EntryLoader, environment: string, error: unknown): Deployment {
    const cause = error instanceof Error ? error.message : String(error);
    return {
      ...invocationOf(entry, environment, this.workspace.client.helmfileVersion),
      ...inputsWithoutLoad(entry, environment, this.workspace),
      ...{ states: [], releases: [], gaps: [], requires: [] },
      failures: [{ message: `The extension failed here, through a fault of its own: ${cause}` }],
    };
  }

  private withSecrets(deployment: Deployment, load: Load): Deployment {
    const { values, places } = cached(this.secrets, load, () => {
      try {
        return findSecrets(load);
      } catch (error) {
        this.onError(error);
        const releases = load.visits.flatMap(({ state }) => state.releases);
        return { values: [], places: new Map(releases.map(({ key }) => [key, everyPlace])) };
      }
    });
    return {
      ...deployment,
      secrets: [...new Set([...(deployment.secrets ?? []), ...values])],
      releases: deployment.releases.map((one) => ({
        ...one,
        secretPlaces: places.get(one.key) ?? one.secretPlaces,
      })),
    };
  }

  private resolutionOf(own: Own): Deployment | undefined {
    const key = keyOf(own.deployment);
    const resolved = this.resolved.get(key);
    if (!resolved || resolved.fingerprint === this.fingerprintOf(resolved, own)) return resolved;
    this.resolved.delete(key);
    return undefined;
  }

  private fingerprintOf({ inputs }: Deployment, { deployment, load }: Own): string {
    // A load goes stale when a path that it was asked about changes, and the client is then told.
    for (const path of inputs) load?.options.files.stat(normalizePath(path));
    return resolvedFingerprint(deployment, inputs, this.workspace);
  }
}

/** The selected environment. Finding the one to start in takes a load, which may crash. */
export function environmentOf(entry: EntryLoader): string {
  try {
    return entry.environment();
  } catch {
    return 'default';
  }
}

function keyOf({ entry, environment }: Deployment): string {
  return JSON.stringify([entry, environment]);
}

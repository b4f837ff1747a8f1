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
import type { Workspace } from '../../workspace/workspace';
import type { Checker } from '../checking/checker';
import { describeLoad } from './describe-load';
import { inputsOf } from './inputs';
import { keysOf, fillUnknowns, selectResolved } from './resolution';
import { findSecrets, type FoundSecrets } from './secret-values';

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
  ) {}

  get(params: DeploymentParams): Deployment {
    const own = this.own(params);
    const deployment = this.resolutionOf(own) ?? own;
    if (!params.withSecrets) return deployment;
    const load = this.workspace.entry(params.entry).load(params.environment);
    const { values, places } = cached(this.secrets, load, () => findSecrets(load));
    return {
      ...deployment,
      secrets: [...new Set([...(deployment.secrets ?? []), ...values])],
      releases: deployment.releases.map((one) => ({ ...one, secretPlaces: places.get(one.key) })),
    };
  }

  select(params: SelectParams): Selection {
    const load = this.workspace.entry(params.entry).load(params.environment);
    const { error, matched, reached, undecided } = selectReleases(load, params.selectors);
    if (error !== undefined) return { error, matched: [], reached: [], undecided: [] };
    const resolved = this.resolved.size > 0 ? this.resolutionOf(this.own(params)) : undefined;
    if (resolved) return selectResolved(resolved, params.selectors);

    return { matched: keysOf(matched), reached: keysOf(reached), undecided: keysOf(undecided) };
  }

  resolve(resolution: Resolution): Deployment {
    const own = this.own(resolution);
    if (own.fingerprint !== resolution.fingerprint) {
      throw new Error('The files changed while helmfile was running. Resolve again.');
    }
    const resolved = fillUnknowns(own, resolution);
    this.resolved.set(keyOf(own), resolved);
    return resolved;
  }

  private own(params: DeploymentParams): Deployment {
    const entry = this.workspace.entry(params.entry);
    const load = entry.load(params.environment);
    return cached(this.described, load, () => {
      const { diagnostics } = this.checker.check(entry, load.environment);
      const described = describeLoad(load, entry, diagnostics, this.workspace);
      return { ...described, ...inputsOf(load, entry, this.workspace) };
    });
  }

  private resolutionOf(own: Deployment): Deployment | undefined {
    const resolved = this.resolved.get(keyOf(own));
    if (resolved?.fingerprint === own.fingerprint) return resolved;
    this.resolved.delete(keyOf(own));
    return undefined;
  }
}

function keyOf({ entry, environment }: Deployment): string {
  return JSON.stringify([entry, environment]);
}

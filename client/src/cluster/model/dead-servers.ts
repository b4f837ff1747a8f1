// Lets a long series of requests wait only once for a server that does not answer.
import { hasCode } from './errors';
import type { ClusterRef } from './types';

export class DeadServers {
  private readonly failures = new Map<string, unknown>();

  /** Fails at once, in the same way, if earlier work found this server unreachable. */
  async ask<Result>({ server }: ClusterRef, work: () => Promise<Result>): Promise<Result> {
    if (this.failures.has(server)) throw this.failures.get(server);
    try {
      return await work();
    } catch (error) {
      if (hasCode(error, 'unreachable')) this.failures.set(server, error);
      throw error;
    }
  }
}

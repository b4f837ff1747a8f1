// Keeps a collection current: lists it, then watches from the list's version. client-node's `Watch`
// cannot ask for metadata alone and has no time bound, and its informer has no back-off.
import type { Subscription } from '../../util/events';
import { fieldAt, messageOf, numberAt, textAt } from '../../util/untyped';
import { ClusterError, hasCode } from '../model/errors';
import type { KubeObject } from '../model/objects';
import type { ClusterRef } from '../model/types';
import { linesOf, statusError } from '../transport/channel';
import type { ApiConnection } from '../transport/connection';
import { asMember, listCollection, watchRequest, type Collection } from './collection';
import type { ConnectionPool } from './connections';

interface Watcher {
  /** Asked before every list, since the answer may depend on discovery or on settings. */
  collection(connection: ApiConnection): Collection | Promise<Collection>;
  onList(objects: KubeObject[]): void;
  onChange(object: KubeObject, change: 'put' | 'deleted'): void;
  /** Why the watch is not current, or undefined once it is again. */
  onProblem(problem: ClusterError | undefined): void;
}

/** A watch that ends sooner than this did not work, and the next one waits. */
const shortestWatch = 1000;

export class Watch implements Subscription {
  private readonly stopped = new AbortController();
  private readonly wakeUps: Subscription;
  private wake?: () => void;
  /** Set when the kubeconfig changed, or the user asked, during the present attempt. */
  private woken = false;
  private failures = 0;
  private listed = false;

  constructor(
    private readonly connections: ConnectionPool,
    private readonly cluster: ClusterRef,
    private readonly watcher: Watcher,
  ) {
    this.wakeUps = connections.woken.subscribe((context) => {
      if (context !== undefined && context !== cluster.context) return;
      this.woken = true;
      this.wake?.();
    });
    // The start is deferred, so that no callback runs before the owner holds this object.
    queueMicrotask(() => void this.run());
  }

  dispose(): void {
    this.stopped.abort();
    this.wakeUps.dispose();
    this.wake?.();
  }

  private async run(): Promise<void> {
    while (!this.stopped.signal.aborted) {
      this.woken = false;
      try {
        await this.listAndFollow();
      } catch (error) {
        if (this.stopped.signal.aborted) return;
        const problem =
          error instanceof ClusterError ? error : new ClusterError('refused', messageOf(error));
        this.failures++;
        // A version that has expired is routine: a new list mends it at once.
        if (problem.code === 'expired' && this.failures === 1) continue;
        this.watcher.onProblem(problem);
        if (!this.woken && !this.stopped.signal.aborted) await this.pause(this.backOff(problem));
      }
    }
  }

  /**
   * Ends only by throwing. After a failure it lists again and does not resume: a cluster that was
   * rebuilt at the same address would leave a watch from the old version silent for ever.
   */
  private async listAndFollow(): Promise<never> {
    const { signal } = this.stopped;
    const connection = this.connections.to(this.cluster);
    const collection = await this.watcher.collection(connection);
    // Version 0 is served from the server's cache, and the watch catches up from there. Later
    // lists must be current, or rows could go back in time.
    const list = await listCollection(connection, collection, {
      resourceVersion: this.listed ? undefined : '0',
      signal,
    });
    signal.throwIfAborted();
    this.listed = true;
    this.watcher.onList(list.items.splice(0));
    for (let version = list.resourceVersion; ;) {
      version = await this.follow(connection, collection, version);
    }
  }

  /** Returns the version to resume from when the server ends the watch in good order. */
  private async follow(
    connection: ApiConnection,
    collection: Collection,
    from: string,
  ): Promise<string> {
    const { timings } = connection;
    const lifetime = connection.multiplexed ? timings.watch : timings.watchWithoutPings;
    const attempt = new AbortController();
    const abort = () => attempt.abort();
    this.stopped.signal.throwIfAborted();
    const overdue = setTimeout(abort, lifetime + timings.request).unref();
    this.stopped.signal.addEventListener('abort', abort);
    const request = watchRequest(collection, from, Math.ceil(lifetime / 1000));
    const started = performance.now();
    const lasted = () => performance.now() - started >= shortestWatch;
    let version = from;
    let opened = false;
    try {
      const pieces = connection.stream({ ...request, signal: attempt.signal }, () => {
        opened = true;
        if (!attempt.signal.aborted) this.watcher.onProblem(undefined);
      });
      for await (const line of linesOf(pieces)) {
        this.stopped.signal.throwIfAborted();
        version = this.apply(collection, JSON.parse(line)) || version;
      }
    } catch (error) {
      throw attempt.signal.aborted ? this.lost('the watch fell silent') : error;
    } finally {
      clearTimeout(overdue);
      this.stopped.signal.removeEventListener('abort', abort);
      if (opened && lasted()) this.failures = 0;
    }
    if (!lasted()) throw this.lost('the watch was closed');
    return version;
  }

  private apply(collection: Collection, event: unknown): string {
    const type = textAt(event, 'type');
    const object = fieldAt(event, 'object');
    if (type === 'ERROR') throw statusError(numberAt(object, 'code') ?? 500, object);
    if (type !== 'BOOKMARK') {
      this.watcher.onChange(asMember(collection, object), type === 'DELETED' ? 'deleted' : 'put');
    }
    return textAt(object, 'metadata', 'resourceVersion');
  }

  private lost(cause: string): ClusterError {
    return new ClusterError('unreachable', `Cannot reach ${this.cluster.server}: ${cause}.`);
  }

  /**
   * How long to wait before the next attempt. Undefined where only the user or a changed kubeconfig
   * can help.
   */
  private backOff(problem: ClusterError): number | undefined {
    const { firstBackOff, longestBackOff, forbiddenBackOff } = this.connections.timings;
    if (hasCode(problem, 'login', 'configuration', 'moved')) return undefined;
    const forbidden = problem.code === 'forbidden';
    // A server that is starting forbids, for a moment, what it allowed before.
    if (forbidden && !this.listed) return forbiddenBackOff;
    const longest = forbidden ? forbiddenBackOff : longestBackOff;
    const delay = Math.min(longest, firstBackOff * 2 ** (this.failures - 1));
    return delay * (0.75 + Math.random() / 4);
  }

  private pause(milliseconds: number | undefined): Promise<void> {
    return new Promise((resolve) => {
      const timer =
        milliseconds === undefined ? undefined : setTimeout(resolve, milliseconds).unref();
      this.wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}

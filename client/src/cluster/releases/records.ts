// Reads Helm's records afresh, and changes or deletes one only if it is still as it was seen.
import { mapAt, messageOf } from '../../util/untyped';
import { listCollection, pathOf } from '../api/collection';
import type { ConnectionPool } from '../api/connections';
import { ClusterError, hasCode, orNothing } from '../model/errors';
import { outlineOf } from '../model/manifest';
import type { KubeObject } from '../model/objects';
import type { RecordSummary, ReleaseRecord } from '../model/releases';
import { targetKey, type NamespaceRef, type Target } from '../model/types';
import { pack, payloadOf, unpack } from './payload';
import { recordCollection, recordName, summarize } from './storage';

/** Fresh reads and guarded writes of Helm's records. Failures are `ClusterError`s. */
export class ReleaseRecords {
  private readonly outlines = new Map<string, { resourceVersion: string; text: string }>();

  constructor(private readonly connections: ConnectionPool) {}

  /**
   * The revisions of a release, oldest first and from labels alone. Empty if it is not installed.
   */
  async revisions(target: Target): Promise<RecordSummary[]> {
    // The server rejects a selector with any other name, and Helm installs none.
    if (!/^[a-z\d]([\w.-]{0,61}[a-z\d])?$/i.test(target.name)) return [];
    const found = await this.list(target, `owner=helm,name=${target.name}`);
    return found.filter(({ release }) => release === target.name).map(({ summary }) => summary);
  }

  /** The newest record of every release in a namespace, by name, in one request. */
  async newest(namespace: NamespaceRef): Promise<Map<string, RecordSummary>> {
    const found = await this.list(namespace, 'owner=helm');
    return new Map(found.map(({ release, summary }) => [release, summary]));
  }

  /** The newest revision unless one is given. Undefined if there is none. */
  async read(target: Target, revision?: number): Promise<ReleaseRecord | undefined> {
    const wanted = revision ?? (await this.revisions(target)).at(-1)?.revision;
    const record = wanted === undefined ? undefined : await this.get(target, wanted);
    const summary = record && summarize(record)?.summary;
    if (!record || !summary) return undefined;
    try {
      return { ...summary, payload: payloadOf(await unpack(record)) };
    } catch (error) {
      return { ...summary, problem: messageOf(error) };
    }
  }

  /** The `outlineOf` a record's manifest. Each release's last one is kept, as a plan is made twice. */
  async outline(target: Target, { revision, resourceVersion }: RecordSummary): Promise<string> {
    const known = this.outlines.get(targetKey(target));
    if (known?.resourceVersion === resourceVersion) return known.text;
    const record = await this.read(target, revision);
    if (!record) return '';
    if (!record.payload) throw new ClusterError('damaged', record.problem);
    const text = outlineOf(record.payload.manifest);
    this.outlines.set(targetKey(target), { resourceVersion: record.resourceVersion, text });
    return text;
  }

  /** Oldest first. */
  async history(target: Target): Promise<ReleaseRecord[]> {
    const revisions = await this.revisions(target);
    const records = await Promise.all(revisions.map(({ revision }) => this.read(target, revision)));
    return records.filter((record) => record !== undefined);
  }

  /** Sets the status in label and payload. A `conflict` if the record changed since it was read. */
  async setStatus(
    target: Target,
    seen: RecordSummary,
    status: 'failed',
    description: string,
  ): Promise<void> {
    const record = await this.get(target, seen.revision);
    if (record?.metadata.resourceVersion !== seen.resourceVersion) throw changed(target, seen);
    const release = await unpack(record);
    release.info = { ...mapAt(release, 'info'), status, description };
    const modifiedAt = String(Math.floor(Date.now() / 1000));
    const labels = { ...record.metadata.labels, status, modifiedAt };
    const data = { ...mapAt(record, 'data'), release: await pack(release, record.kind) };
    // The resource version in `metadata` makes the server refuse if Helm wrote in between.
    const body = { ...record, metadata: { ...record.metadata, labels }, data };
    try {
      await this.send(target, seen.revision, 'PUT', body);
    } catch (error) {
      throw hasCode(error, 'conflict', 'not-found') ? changed(target, seen) : error;
    }
  }

  /** A `conflict` if the record changed since it was read. One that is gone is a success. */
  async delete(target: Target, seen: RecordSummary): Promise<void> {
    const body = { preconditions: { uid: seen.uid, resourceVersion: seen.resourceVersion } };
    try {
      await this.send(target, seen.revision, 'DELETE', body);
    } catch (error) {
      if (hasCode(error, 'not-found')) return;
      throw hasCode(error, 'conflict') ? changed(target, seen) : error;
    }
  }

  /** In order of revision. */
  private async list(place: NamespaceRef, labelSelector: string) {
    const connection = this.connections.to(place);
    const collection = { ...recordCollection(connection, place.namespace), labelSelector };
    const { items } = await listCollection(connection, collection);
    return items
      .flatMap((item) => summarize(item) ?? [])
      .sort((a, b) => a.summary.revision - b.summary.revision);
  }

  private async get(target: Target, revision: number): Promise<KubeObject | undefined> {
    return (await orNothing(this.send(target, revision, 'GET'))) as KubeObject | undefined;
  }

  private send(target: Target, revision: number, method: 'GET' | 'PUT' | 'DELETE', body?: object) {
    const connection = this.connections.to(target);
    const { path } = recordCollection(connection, target.namespace);
    // Each write names the version that it replaces, so the server would refuse a second one.
    return connection.json({
      method,
      path: pathOf(path, recordName(target.name, revision)),
      body,
      isRepeatable: true,
    });
  }
}

function changed({ name }: Target, { revision }: RecordSummary): ClusterError {
  return new ClusterError('conflict', `Revision ${revision} of ${name} changed after it was read.`);
}

// Owns the window's cluster layer, and the user's permission to contact clusters.
import { Disposable, workspace } from 'vscode';
import { createClusters, type Clusters } from '../cluster/clusters';
import type { ClusterSettings } from '../cluster/model/types';
import { runEnvironment } from '../programs/command';
import { Emitter } from '../util/events';
import { folders, isOn, onDidChangeSettings, programSettings, requireTrust } from './settings';
import type { Slot } from './stored-state';

export class ClusterConnection implements Disposable {
  private readonly changed = new Emitter<void>();
  readonly onDidChange = this.changed.subscribe;
  private readonly activity = new Emitter<'kubeconfig' | 'status'>();
  /**
   * Relays the cluster layer's events, so that a listener does not cause the layer to be created.
   */
  readonly onDidChangeClusters = this.activity.subscribe;

  private layer: Clusters | undefined;
  private layerSettings = '';
  /** Disconnecting overrules `autoConnect` until the window is reloaded. */
  private declined = false;
  private wasConnected: boolean;
  private readonly subscriptions = Disposable.from(
    onDidChangeSettings(() => this.reconsider()),
    workspace.onDidGrantWorkspaceTrust(() => this.reconsider()),
  );

  constructor(private readonly allowed: Slot<boolean>) {
    this.wasConnected = this.connected;
  }

  get possible(): boolean {
    return workspace.isTrusted;
  }

  /** Whether the user has allowed contact with clusters. Always false in Restricted Mode. */
  get connected(): boolean {
    if (!this.possible || this.declined) return false;
    return this.allowed.get() || isOn('cluster.autoConnect');
  }

  /**
   * Running a command that needs a cluster counts as asking, so this connects with no question,
   * and remembers that. Throws a `Refusal` in Restricted Mode.
   */
  async connect(): Promise<void> {
    requireTrust('Connecting to a cluster');
    this.declined = false;
    if (!this.connected) await this.allowed.set(true);
    this.reconsider();
  }

  async disconnect(): Promise<void> {
    this.declined = true;
    await this.allowed.set(false);
    this.reconsider();
  }

  clusters(): Clusters {
    requireTrust('Reading the kubeconfig');
    if (!this.layer) {
      const settings = clusterSettings();
      this.layerSettings = JSON.stringify(settings);
      this.layer = createClusters(settings);
      this.layer.onDidChangeKubeconfig(() => this.activity.fire('kubeconfig'));
      this.layer.statuses.onDidChange(() => this.activity.fire('status'));
    }
    return this.layer;
  }

  dispose(): void {
    this.subscriptions.dispose();
    this.layer?.dispose();
  }

  private reconsider(): void {
    const settings = clusterSettings();
    if (this.layer && JSON.stringify(settings) !== this.layerSettings) {
      this.layerSettings = JSON.stringify(settings);
      this.layer.configure(settings);
      this.activity.fire('kubeconfig');
    }
    if (this.connected !== this.wasConnected) {
      this.wasConnected = this.connected;
      this.changed.fire();
    }
  }
}

export function clusterSettings(): ClusterSettings {
  return { env: runEnvironment(programSettings()), cwd: folders().workspace };
}

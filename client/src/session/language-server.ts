// Starts and stops the language server, and carries the custom messages to and from it.
import type { LogOutputChannel } from 'vscode';
import type { ErrorHandler, LanguageClient } from 'vscode-languageclient/node';
import type { ClientState, Notifications, Requests } from '../../../common/src/protocol';
import { Refusal } from '../ui/notifications';
import { Emitter } from '../util/events';
import { messageOf } from '../util/untyped';

/**
 * Files are selected by path as well as by language, so that it does not matter which extension
 * claims them.
 */
export const documentSelector = [
  { scheme: 'file', language: 'helmfile' },
  { scheme: 'file', pattern: '**/*.{yaml,yml,gotmpl,tpl}' },
];

const clientStateMethod: keyof Notifications = 'helmfile/clientState';
const changedMethod: keyof Notifications = 'helmfile/changed';

/** The process starts with the first request or update. */
export class LanguageServer {
  private readonly changed = new Emitter<string[] | undefined>();
  /** The entries whose deployments may have changed. Undefined, for all, after a start or a crash. */
  readonly onDidChange = this.changed.subscribe;
  private client: Promise<LanguageClient> | undefined;
  private stateSent = '';

  constructor(
    private readonly module: string,
    private readonly log: LogOutputChannel,
    private readonly clientState: () => ClientState,
  ) {}

  /** Waits for the server to start. The answer covers every edit made so far. */
  async request<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method][0],
  ): Promise<Requests[Method][1]> {
    const client = await this.running();
    await this.sendState(client);
    return client.sendRequest(method, params);
  }

  /** Tells the server what `clientState` gives now, if that is news. */
  readonly update = (): void => {
    this.running()
      .then((client) => this.sendState(client))
      .catch((error) => this.log.warn(`Could not update the server: ${messageOf(error)}`));
  };

  async restart(): Promise<void> {
    await this.stop();
    await this.running();
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    try {
      await (await client)?.dispose();
    } catch (error) {
      this.log.warn(`The server did not stop cleanly: ${messageOf(error)}`);
    }
  }

  private async running(): Promise<LanguageClient> {
    try {
      return await (this.client ??= this.start());
    } catch (error) {
      throw new Refusal(`The helmfile language server did not start: ${messageOf(error)}`, {
        Restart: () => this.restart(),
        'Show Log': () => this.log.show(),
      });
    }
  }

  private async start(): Promise<LanguageClient> {
    const { ErrorAction, LanguageClient, State, TransportKind } =
      await import('vscode-languageclient/node');
    const run = { module: this.module, transport: TransportKind.stdio };
    const debug = { ...run, options: { execArgv: ['--nolazy', '--inspect=6009'] } };
    // The client starts a crashed server again by itself, and then asks for these options anew.
    const initializationOptions = () => {
      const state = this.clientState();
      this.stateSent = JSON.stringify(state);
      return state;
    };
    // The default handler stops the client for good when a write meets a server that has just died.
    const errorHandler: ErrorHandler = {
      error: () => ({ action: ErrorAction.Continue, handled: true }),
      closed: () => restarts.closed(),
    };
    const client = new LanguageClient(
      'helmfileWorkspace',
      'Helmfile',
      { run, debug },
      { documentSelector, initializationOptions, errorHandler, outputChannel: this.log },
    );
    const restarts: ErrorHandler = client.createDefaultErrorHandler();
    client.onNotification(changedMethod, ({ entries }: Notifications['helmfile/changed']) =>
      this.changed.fire(entries),
    );
    client.onDidChangeState(({ newState }) => {
      // This fires after a crash too. If the server stays down, the next request finds that out.
      if (this.client && newState !== State.Starting) this.changed.fire(undefined);
    });
    await client.start();
    return client;
  }

  private async sendState(client: LanguageClient): Promise<void> {
    const state = this.clientState();
    const text = JSON.stringify(state);
    if (text === this.stateSent) return;
    this.stateSent = text;
    await client.sendNotification(clientStateMethod, state);
  }
}

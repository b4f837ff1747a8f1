import type { ClientCapabilities, Connection } from 'vscode-languageserver/node';
import type { Service } from '../service';
import { Converter, type Uris } from './convert';

/** What every handler needs, from `initialize` on. */
export interface Session {
  readonly connection: Connection;
  readonly capabilities: ClientCapabilities;
  /** The client is this package's own extension, which sends its settings as a `ClientState`. */
  readonly isOurExtension: boolean;
  readonly service: Service;
  readonly uris: Uris;
  /** The version of each open file. */
  readonly versions: Map<string, number>;
}

export function converterOf({ service, uris }: Session): Converter {
  return new Converter(service.snapshot(), uris);
}

/** Logs a fault of our own. */
export function logFault(connection: Connection, error: unknown): void {
  connection.console.error(error instanceof Error ? (error.stack ?? error.message) : String(error));
}

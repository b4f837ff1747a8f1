// Messages between our own processes, over a local socket.
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { deserialize, serialize } from 'node:v8';

const headerSize = 4;

/** Each message is its length and then its structured clone, so shared objects stay shared. */
export class Channel<Incoming, Outgoing> {
  /** Resolves when the other side has gone, however it went. */
  readonly closed: Promise<void>;
  private readonly messages: AsyncGenerator<Incoming, undefined>;

  static async to<Incoming, Outgoing>(address: string): Promise<Channel<Incoming, Outgoing>> {
    const socket = connect(address);
    await once(socket, 'connect');
    return new Channel(socket);
  }

  constructor(private readonly socket: Socket) {
    // An error is followed by `close`, which is all that either side needs to know.
    socket.on('error', () => undefined);
    this.closed = new Promise((resolve) => socket.once('close', () => resolve()));
    this.messages = this.read();
  }

  /** How many bytes the other side has yet to take. */
  get backlog(): number {
    return this.socket.writableLength;
  }

  send(message: Outgoing): void {
    const body = serialize(message);
    const header = Buffer.alloc(headerSize);
    header.writeUInt32BE(body.length);
    if (!this.socket.writable) return;
    // Messages that are sent in one go leave in one write, which wakes the other side once.
    this.socket.cork();
    this.socket.write(Buffer.concat([header, body]));
    process.nextTick(() => this.socket.uncork());
  }

  /** The next message, or undefined once there can be none. */
  async receive(): Promise<Incoming | undefined> {
    return (await this.messages.next()).value;
  }

  [Symbol.asyncIterator](): AsyncIterator<Incoming, undefined> {
    return this.messages;
  }

  /** Closes once all that was sent has been written. */
  close(): void {
    this.socket.destroySoon();
  }

  private async *read(): AsyncGenerator<Incoming, undefined> {
    let pending = Buffer.alloc(0);
    try {
      for await (const chunk of this.socket) {
        pending = Buffer.concat([pending, chunk as Buffer]);
        while (pending.length >= headerSize) {
          const end = headerSize + pending.readUInt32BE();
          if (pending.length < end) break;
          yield deserialize(pending.subarray(headerSize, end)) as Incoming;
          pending = pending.subarray(end);
        }
      }
    } catch {
      // A broken connection, or bytes that are no message of ours, end the conversation.
    }
  }
}

// A place in a file, as the messages between the client and the server have it.

export interface Position {
  line: number;
  character: number;
}

export interface Place {
  file: string;
  range: { start: Position; end: Position };
}

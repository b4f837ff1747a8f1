// The server's messages put the user's text between backticks. The views show it without them.

/** The parts of a message, of which every second one was quoted. */
const partsOf = (message: string) => message.split(/`([^`\n]*)`/);

/** For a web view. The text only ever becomes text nodes. */
export function withCode(message: string): (Node | string)[] {
  return partsOf(message).map((textContent, index) =>
    index % 2 === 0 ? textContent : Object.assign(document.createElement('code'), { textContent }),
  );
}

/** For a row or a tooltip, which has plain text only. */
export function withQuotes(message: string): string {
  return partsOf(message)
    .map((part, index) => (index % 2 === 0 ? part : `“${part}”`))
    .join('');
}

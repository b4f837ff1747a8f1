// Text from files, programs and clusters must stay text. Each place where the editor would
// interpret it has a function here.

const zeroWidthSpace = '\u200b';

/** For tree labels, quick picks, code lenses and the status bar, where `$(name)` draws an icon. */
export function plainLabel(text: string): string {
  return text.replace(/\s*[\r\n]\s*/g, ' ').replaceAll('$(', `$${zeroWidthSpace}(`);
}

/** For notifications, progress, input boxes and welcome views, where `[a](command:b)` is a link. */
export function plainMessage(text: string): string {
  return text.replaceAll('](', `]${zeroWidthSpace}(`).replaceAll('$(', `$${zeroWidthSpace}(`);
}

import manifest from '../../package.json';

interface Setting {
  default?: unknown;
  description?: string;
  markdownDescription?: string;
  enum?: unknown[];
  minimum?: number;
  maximum?: number;
}

interface Section {
  title?: string;
  properties: Record<string, Setting | undefined>;
}

export const path = 'docs/settings.md';

export function generate(): string {
  const { configuration, commands, menus } = manifest.contributes;
  const sections: Section[] = [configuration].flat();
  const hidden = menus.commandPalette.filter(({ when }) => when === 'false');
  return [
    '# Settings and commands',
    'Generated from `package.json` by `npm run generate`.',
    '## Settings',
    'Every name starts with `helmfileWorkspace.`.',
    ...sections.flatMap(({ title, properties }) => [
      `### ${title}`,
      table(
        ['Setting', 'Default', 'Meaning'],
        Object.entries(properties).flatMap(([name, setting]) =>
          setting ? [settingRow(name, setting)] : [],
        ),
      ),
    ]),
    '## Commands',
    'Every id starts with `helmfileWorkspace.`. [Deploying](deploying.md) gives the arguments of `sync` and `destroy` for key bindings.',
    table(
      ['Command', 'Id', 'In the palette'],
      commands.map(({ command, title }) => [
        title,
        code(shorten(command)),
        hidden.some((entry) => entry.command === command) ? 'no' : 'yes',
      ]),
    ),
  ].join('\n\n');
}

function settingRow(name: string, setting: Setting): string[] {
  const meaning = (setting.markdownDescription ?? setting.description ?? '').replace(
    /`#([\w.]+)#`/g,
    (_, link: string) => code(shorten(link)),
  );
  const range =
    setting.minimum === undefined ? '' : ` From ${setting.minimum} to ${setting.maximum}.`;
  const choices = setting.enum
    ? ` One of ${setting.enum.map((choice) => code(JSON.stringify(choice))).join(', ')}.`
    : '';
  return [code(shorten(name)), code(JSON.stringify(setting.default)), meaning + choices + range];
}

function table(header: string[], rows: string[][]): string {
  const cell = (text: string) => text.replace(/\s*\n\s*/g, ' ').replaceAll('|', '\\|');
  return [header, header.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map(cell).join(' | ')} |`)
    .join('\n');
}

function shorten(name: string): string {
  return name.replace('helmfileWorkspace.', '');
}

function code(text: string): string {
  return `\`${text}\``;
}

// Stands in for the desktop executable under @vscode/test-electron. The two `codeAutomation` hooks
// are internals of VS Code, which is why code-server is pinned.
import { pathToFileURL } from 'node:url';
import { openBrowser, startCodeServer, type CodeServerOptions } from './code-server';

const args = process.argv.slice(2);
const flag = (name: string) => args.find((arg) => arg.startsWith(name))?.slice(name.length) ?? '';
const folder = args.find((arg) => !arg.startsWith('--')) ?? '';

setTimeout(() => {
  console.error('The suite in the extension host did not end within 400 seconds.');
  process.exit(1);
}, 400_000);

const options = JSON.parse(process.env.HELMFILE_TEST_LAUNCH ?? '{}') as CodeServerOptions;
const [{ url }, { browser, page }] = await Promise.all([startCodeServer(options), openBrowser()]);

const remote = (path: string) =>
  `vscode-remote://${new URL(url).host}${pathToFileURL(path).pathname}`;
const payload = JSON.stringify([
  ['extensionDevelopmentPath', remote(flag('--extensionDevelopmentPath='))],
  ['extensionTestsPath', remote(flag('--extensionTestsPath='))],
  ['skipWelcome', 'true'],
]);
await page.exposeFunction('codeAutomationLog', (_level: string, parts: unknown[]) => {
  if (!/builtin extensions/.test(String(parts[0]))) console.log(...parts);
});
await page.exposeFunction('codeAutomationExit', (code: number) => {
  void browser.close().finally(() => process.exit(code));
});
await page.goto(`${url}?${new URLSearchParams({ folder, payload }).toString()}`);

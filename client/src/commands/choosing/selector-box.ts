// The input box for selectors.
import { InputBoxValidationSeverity, window, type InputBoxValidationMessage } from 'vscode';
import type { Deployment } from '../../../../common/src/protocol';
import { counted } from '../../../../common/src/wording';
import type { Session } from '../../session/session';
import { plainMessage } from '../../ui/plain-text';
import { splitSelectors } from './arguments';

interface SelectorBox {
  title: string;
  initial?: string[];
  /** What an empty box means. Without it, an empty box is not accepted. */
  whenEmpty?: string;
}

/** Asks for selectors, and says while the user types whether they are valid and what they match. */
export async function askForSelectors(
  session: Session,
  deployments: Deployment[],
  { title, initial = [], whenEmpty }: SelectorBox,
): Promise<string[] | undefined> {
  const text = await window.showInputBox({
    title,
    value: initial.join(' '),
    placeHolder: 'tier=backend,name!=db  name=web',
    prompt: 'A comma means "and", a space means "or".',
    validateInput: (typed) => {
      const selectors = splitSelectors(typed);
      if (selectors.length > 0) return describeMatches(session, deployments, selectors);
      return whenEmpty === undefined
        ? 'Type a selector, such as tier=backend.'
        : { message: whenEmpty, severity: InputBoxValidationSeverity.Info };
    },
  });
  return text === undefined ? undefined : splitSelectors(text);
}

async function describeMatches(
  session: Session,
  deployments: Deployment[],
  selectors: string[],
): Promise<InputBoxValidationMessage> {
  const names: string[] = [];
  let [total, undecided] = [0, 0];
  for (const deployment of deployments) {
    const { releases } = deployment;
    const selection = await session.deployments.select(deployment, selectors);
    if (selection.error) {
      return { message: plainMessage(selection.error), severity: InputBoxValidationSeverity.Error };
    }
    const matched = new Set(selection.matched);
    names.push(...releases.filter(({ key }) => matched.has(key)).map(({ name }) => name));
    total += releases.filter((release) => release.enabled).length;
    undecided += selection.undecided.length;
  }
  const listed = names.slice(0, 8).join(', ') + (names.length > 8 ? ', …' : '');
  const message =
    `Matches ${names.length} of ${counted(total, 'release')}${listed && `: ${listed}`}` +
    (undecided > 0 ? `; ${undecided} more may match` : '');
  const { Info, Warning } = InputBoxValidationSeverity;
  return { message: plainMessage(message), severity: names.length > 0 ? Info : Warning };
}

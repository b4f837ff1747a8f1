// Shows why selectors match each release or do not, and keeps that current as the files change.
import type { SelectParams } from '../../../../common/src/protocol';
import type { Session } from '../../session/session';
import { messageOf } from '../../util/untyped';

export class SelectorExplanations {
  /** By the document's address. */
  private readonly updates = new Map<string, () => Promise<void>>();

  constructor(private readonly session: Session) {
    session.own(
      session.deployments.onDidChange(() => {
        for (const update of this.updates.values()) void update();
      }),
    );
  }

  /** With no environment in `params`, the document follows the picked one. */
  async show(params: SelectParams): Promise<void> {
    const { server, documents } = this.session;
    const title = `${params.selectors.join(' ')} (selector).txt`;
    const path = ['selectors', params.entry, params.environment ?? '', title].filter(Boolean);
    const ask = () => server.request('helmfile/explainSelector', params);
    const { uri } = (await documents.show(path, await ask(), { preview: false })).document;
    this.updates.set(uri.toString(), async () => {
      const text = await ask().catch((error) => `${messageOf(error)}\n`);
      if (documents.has(uri)) documents.set(path, text);
      else this.updates.delete(uri.toString());
    });
  }
}

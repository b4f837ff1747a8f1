// Shows documents and comparisons that may hold secrets, masked until the user reveals them.
import {
  commands,
  Disposable,
  TabInputText,
  ViewColumn,
  window,
  type Tab,
  type TextDocumentShowOptions,
  type Uri,
} from 'vscode';
import { maskText } from '../../../common/src/secrets';
import type { Target } from '../cluster/model/types';
import type { ObjectChange } from '../preview/compare';
import type { Origins } from '../preview/masking';
import { objectSides, type DiffSides } from '../preview/texts';
import type { Subscription } from '../util/events';
import { messageOf } from '../util/untyped';
import { AskedText } from './asked-text';
import { setContextKey } from './context-keys';
import type { VirtualDocuments } from './documents';

/** Makes a document's text. It is asked again when the user reveals or hides secrets. */
export type Render<Text> = (revealed: boolean) => Text;

type Follow = (update: (render: Render<string>) => void, uri: Uri) => Subscription;

interface ComparedFile {
  path: string[];
  sides: Render<DiffSides>;
}

/** The way on from a comparison, which its title bar offers. */
export interface Offer {
  /** The value of the context key that shows its button. */
  name: 'upgrade' | 'sync' | 'plan' | 'rollBack';
  /** Set where a confirmation follows, after which the user may want to read on. */
  keepsTab?: boolean;
  take(): PromiseLike<unknown>;
  /** Called when the comparison has been closed or replaced. */
  onClosed?(): void;
}

/** What one tab shows. */
interface TabContent {
  isIn(tab: Tab): boolean;
  revealed: boolean;
  /** Whether revealing would show anything more. */
  masks: boolean;
  draw(): void;
  /** Called when `revealed` has changed, where the other text must first be asked for. */
  update?: () => Promise<void>;
  offer?: Offer | undefined;
  subscription?: Subscription;
  /** Set if the tab followed the cluster until the user disconnected. */
  cutOff?: boolean;
}

const cutOffRemark = '# No longer live: you disconnected.\n';

/** What a tab shows is forgotten, and its watch ended, when the tab closes. */
export class Viewer implements Disposable {
  private readonly shown = new Set<TabContent>();
  private comparisons = 0;
  private readonly subscriptions = Disposable.from(
    window.tabGroups.onDidChangeTabs(() => this.tabsChanged()),
    window.tabGroups.onDidChangeTabGroups(() => this.tabsChanged()),
  );

  constructor(private readonly documents: VirtualDocuments) {}

  /** A log gets a tab of its own, so that the next click in the tree does not replace it. */
  openLog(path: string[], first: Render<string>, follow?: Follow): Promise<void> {
    return this.open(path, first, follow, false);
  }

  /** `follow` keeps the text current until the tab closes, by calling `update` with each new one. */
  async open(path: string[], first: Render<string>, follow?: Follow, preview = true) {
    let render = first;
    const { shown, uri } = await this.openTab(path, (revealed) => render(revealed), { preview });
    shown.subscription = follow?.((next) => {
      render = next;
      shown.draw();
    }, uri);
  }

  /** For a text that follows the files, and not the cluster. `draw` renders it again. */
  async openBeside(path: string[], render: Render<string>) {
    const options = { viewColumn: ViewColumn.Beside, preserveFocus: true, preview: false };
    const { shown, uri } = await this.openTab(path, render, options);
    // An edit may bring in a secret at any time.
    shown.masks = true;
    this.updateContext();
    return { uri, draw: () => void (this.documents.has(uri) && shown.draw()) };
  }

  /** For YAML that the server masks. `update` asks for it again. */
  async openAsked(path: string[], ask: (revealed: boolean) => Promise<string>) {
    const askOrSay = (revealed: boolean) =>
      ask(revealed).catch((error) => `# ${messageOf(error)}\n`);
    const text = new AskedText(askOrSay, await ask(false));
    const render = (revealed: boolean) => (revealed ? text.current : text.masked);
    const { shown, uri } = await this.openTab(path, render, {});
    const noteMasks = () => {
      shown.masks = shown.revealed || text.masked.includes(maskText);
      this.updateContext();
    };
    const update = async () => {
      await text.update(shown.revealed);
      if (!this.shown.has(shown)) return;
      shown.draw();
      noteMasks();
    };
    shown.update = update;
    noteMasks();
    return { uri, update };
  }

  /**
   * Opens one tab with a comparison for each file. A file that lacks a side shows as added or
   * removed.
   */
  async compare(title: string, files: ComparedFile[], offer?: Offer): Promise<void> {
    const isIn = ({ label }: Tab) => label === title || label.startsWith(`${title} (`);
    await window.tabGroups.close(tabs().filter(isIn));
    const id = ++this.comparisons;
    const draw = (revealed: boolean) =>
      files.map(({ path, sides }, index) => {
        const { before, after } = sides(revealed);
        const [left, right] = [before, after].map((text, side) =>
          text === undefined ? undefined : this.documents.set(path, text, `${id}.${index}.${side}`),
        );
        return [right ?? left, left, right];
      });
    await commands.executeCommand('vscode.changes', title, draw(false));
    const masks = files.some(
      ({ sides }) => JSON.stringify(sides(false)) !== JSON.stringify(sides(true)),
    );
    const shown: TabContent = {
      isIn,
      revealed: false,
      masks,
      offer,
      draw: () => draw(shown.revealed),
    };
    this.shown.add(shown);
    this.updateContext();
  }

  /** Takes an offer, by default that of the active comparison, which closes unless it is kept. */
  async takeOffer(offer = this.active()[0]?.offer): Promise<void> {
    if (!offer) return;
    const making = [...this.shown].filter((shown) => shown.offer === offer && !offer.keepsTab);
    await window.tabGroups.close(tabs().filter((tab) => making.some((shown) => shown.isIn(tab))));
    await offer.take();
  }

  /** For the button of one kind of offer. A key binding must not take another kind by it. */
  async takeOfferNamed(name: Offer['name']): Promise<void> {
    if (this.active()[0]?.offer?.name === name) await this.takeOffer();
  }

  /** Ends every watch and log stream. The tabs keep their last text, and say that it is that. */
  stopFollowing(): void {
    for (const shown of this.shown) {
      if (!shown.subscription) continue;
      shown.subscription.dispose();
      shown.subscription = undefined;
      shown.cutOff = true;
      shown.draw();
    }
  }

  /** Reveals or hides the secrets of the active tab alone. */
  setRevealed(revealed: boolean): void {
    for (const shown of this.active()) reveal(shown, revealed);
    this.updateContext();
  }

  dispose(): void {
    this.subscriptions.dispose();
    for (const shown of this.shown) this.forget(shown);
  }

  private async openTab(path: string[], render: Render<string>, options: TextDocumentShowOptions) {
    const masked = render(false);
    const { uri } = (await this.documents.show(path, masked, options)).document;
    const shown: TabContent = {
      isIn: ({ input }) => input instanceof TabInputText && input.uri.toString() === uri.toString(),
      revealed: false,
      masks: masked !== render(true),
      draw: () =>
        this.documents.set(path, (shown.cutOff ? cutOffRemark : '') + render(shown.revealed)),
    };
    for (const earlier of this.inTabs(tabs().filter((tab) => shown.isIn(tab))))
      this.forget(earlier);
    this.shown.add(shown);
    this.updateContext();
    return { shown, uri };
  }

  private tabsChanged(): void {
    if (this.shown.size === 0) return;
    const open = this.inTabs(tabs());
    for (const shown of this.shown) {
      if (open.includes(shown)) continue;
      // The editor keeps a closed tab's text for minutes, where any extension can read it.
      if (shown.revealed) reveal(shown, false);
      this.forget(shown);
    }
    this.updateContext();
  }

  private forget(shown: TabContent): void {
    shown.subscription?.dispose();
    shown.revealed = false;
    this.shown.delete(shown);
    shown.offer?.onClosed?.();
  }

  private updateContext(): void {
    const [shown] = this.active();
    const state = shown?.masks ? (shown.revealed ? 'revealed' : 'masked') : undefined;
    setContextKey('secrets', state);
    setContextKey('offer', shown?.offer?.name);
  }

  private active(): TabContent[] {
    const { activeTab } = window.tabGroups.activeTabGroup;
    return this.inTabs(activeTab ? [activeTab] : []);
  }

  private inTabs(some: Tab[]): TabContent[] {
    return [...this.shown].filter((shown) => some.some((tab) => shown.isIn(tab)));
  }
}

function reveal(shown: TabContent, revealed: boolean): void {
  shown.revealed = revealed;
  shown.draw();
  void shown.update?.();
}

function tabs(): Tab[] {
  return window.tabGroups.all.flatMap((group) => group.tabs);
}

/** Where a release's documents go. The editor shows the folders beside a document's name. */
export function releasePath({ context, namespace, name }: Omit<Target, 'server'>): string[] {
  return [context || 'cluster', namespace, name];
}

export function comparedObjects(
  target: Omit<Target, 'server'>,
  changes: ObjectChange[],
  origins: Origins,
): ComparedFile[] {
  return changes.map((change) => ({
    path: [...releasePath(target), `${change.ref.kind} ${change.ref.name}.yaml`],
    sides: (revealed) => objectSides(change, revealed, origins),
  }));
}

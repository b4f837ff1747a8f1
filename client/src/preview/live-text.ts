// The text of Show Live Manifests: notes, then the masked objects, and which line is whose.
import type { Deployment, LiveManifests, ManifestLines } from '../../../common/src/protocol';
import { onOneLine, wrapped } from '../../../common/src/wording';
import { KnownSecrets } from '../programs/known-secrets';
import type { Mask } from '../programs/mask';
import { ManifestText } from './masked-yaml';

interface Rendered {
  notes: string[];
  manifests: { head: string[]; body: ManifestText }[];
  mask: Mask;
  /** All that the mask was made from. */
  basis: string;
}

/** While the values are broken, it keeps the last objects that they gave. */
export class LiveText {
  /** Why the objects are missing or out of date. It is masked. */
  problem: string | undefined;
  private rendered: Rendered | undefined;
  /** The line at which the text of each manifest starts, as last drawn. */
  private starts: number[] = [];

  constructor(private readonly deployment: Deployment) {}

  get hasObjects(): boolean {
    return this.rendered !== undefined;
  }

  take({ rendering, secrets }: LiveManifests): void {
    const known = new KnownSecrets({ env: {}, args: [] }, { ...this.deployment, secrets });
    if (rendering.kind !== 'rendered') {
      const { reason } = rendering;
      this.problem = known.mask(this.rendered?.mask(reason) ?? reason);
      return;
    }
    // A chart may copy what it puts into a Secret elsewhere too, such as a default password.
    const toLearn = rendering.manifests.map(({ text }) => forLearning(text)).join('\n---\n');
    // With the same mask, an object that has not changed is not masked again.
    const basis = JSON.stringify([secrets, toLearn]);
    const mask = this.rendered?.basis === basis ? this.rendered.mask : known.mask;
    if (mask === known.mask) known.learnFromManifest(toLearn);
    const earlier = new Map(this.rendered?.manifests.map(({ body }) => [body.text, body]));
    this.problem = undefined;
    this.rendered = {
      notes: rendering.notes,
      mask,
      basis,
      manifests: rendering.manifests.map(({ source, text, note }) => ({
        head: ['---', `# Source: ${onOneLine(source)}`, ...comment(mask(note ?? ''))],
        body: earlier.get(text) ?? new ManifestText(text),
      })),
    };
  }

  draw(revealed: boolean): string {
    const { problem, rendered } = this;
    const stale = problem && (rendered ? `OUT OF DATE. ${problem}` : problem);
    const pieces = [stale ?? '', ...(rendered?.notes ?? [])].flatMap(comment);
    let line = pieces.length;
    this.starts = [];
    for (const { head, body } of rendered?.manifests ?? []) {
      const text = body.masked((rendered as Rendered).mask, revealed);
      this.starts.push((line += head.length));
      line += text.split('\n').length;
      pieces.push(...head, text);
    }
    return `${pieces.join('\n')}\n`;
  }

  linesOf(made: readonly ManifestLines[]): number[] {
    return made.flatMap(({ manifest, lines }) =>
      lines.map((line) => line + (this.starts[manifest] ?? 0)),
    );
  }

  /** The manifest that a line of the document is in, and the line within it. */
  manifestAt(line: number): { manifest: number; line: number } | undefined {
    const manifest = this.starts.findLastIndex((start) => start <= line);
    return manifest < 0 ? undefined : { manifest, line: line - (this.starts[manifest] ?? 0) };
  }
}

/** Of any other object than a Secret only the name is learnt, which spares a parse at each edit. */
function forLearning(text: string): string {
  if (/^kind: ["']?Secret\b/m.test(text)) return text;
  return /^metadata:\n(?: {2}.*\n)*? {2}name: .*/m.exec(text)?.[0].replace(/\n[^]*\n/, '\n') ?? '';
}

function comment(text: string): string[] {
  return wrapped(text).map((line) => `# ${line}`);
}

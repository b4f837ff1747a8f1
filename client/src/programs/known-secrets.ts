// The secrets that a run or a document knows by their origin. It learns more of them as it goes.
import type { Deployment, Release } from '../../../common/src/protocol';
import type { ReleasePayload } from '../cluster/model/releases';
import type { Command } from './command';
import { secretsAt, secretsIn, type FoundSecret } from './find-secrets';
import { documentsOf, valuesOfCall, type CallOfHelm } from './helm-values';
import {
  credentialsIn,
  fileDumpEnd,
  fileDumpStart,
  hideByShape,
  maskableParts,
  secretsOfCommand,
  type Mask,
} from './mask';
import { hidden, SecretTexts } from './secret-texts';

/** Parsing is slow, so only the objects that may hold a secret are parsed. */
const mayHoldSecret = /secret|passw|token|api_?key/i;
const definition = /^kind: ["']?CustomResourceDefinition/m;
const objectNames = /^metadata:\n(?: {2}.*\n)*? {2}name: ["']?([\w.-]+)/gm;

export class KnownSecrets {
  private readonly texts = new SecretTexts();
  /** The tree shows these anyway. Masking one would garble every line, and give the secret away. */
  private readonly names: Set<string>;

  /** Load the deployment `withSecrets`. */
  constructor(command: Pick<Command, 'env' | 'args'>, deployment: Deployment) {
    const names = deployment.releases.flatMap((release) => [
      release.name,
      release.namespace,
      release.kubeContext,
      release.chart,
      release.version,
    ]);
    this.names = new Set([deployment.environment, ...names]);
    const secrets = [...(deployment.secrets ?? []), ...secretsOfCommand(command)];
    this.learn(secrets.map((text) => ({ text, named: true })));
  }

  /** Hides every secret that is known by now. Give it whole lines. */
  readonly mask: Mask = (text) => hideByShape(this.texts.hide(text));

  /** A mask for the successive lines of one stream, which may remember the lines before. */
  streamMask(): Mask {
    let inFile = false;
    return (line) => {
      if (inFile && !fileDumpEnd.test(line)) return line.trim() && hidden;
      inFile = fileDumpStart.test(line);
      return this.mask(line);
    };
  }

  /** Call it before Helm runs, while the values files that helmfile wrote for the call exist. */
  learnFromHelmCall(call: CallOfHelm, release: Release | undefined): void {
    this.learnFrom(() => secretsOfValues(valuesOfCall(call), release));
  }

  /** Call it with the record that a call of Helm wrote, before its output is shown. */
  learnFromRecord({ config, manifest, hooks }: ReleasePayload, release: Release | undefined): void {
    this.learnFromManifest([manifest, ...hooks.map((hook) => hook.manifest)].join('\n---\n'));
    this.learnFrom(() => secretsOfValues(config, release));
  }

  /** Learns the data of its Secrets, and what stands under secret-looking keys of other objects. */
  learnFromManifest(manifest: string): void {
    for (const [, name = ''] of manifest.matchAll(objectNames)) this.names.add(name);
    for (const text of manifest.split(/^---.*$/m)) {
      if (mayHoldSecret.test(text) && !definition.test(text))
        this.learnFrom(() => secretsIn(documentsOf(text), 'ordinary'));
    }
  }

  /** Call it with what `helm secrets decrypt` printed. */
  learnFromDecryptedFile(text: string): void {
    this.learnFrom(() => secretsIn(documentsOf(text), 'data'));
  }

  /** YAML's aliases can make a map hold itself. Helm refuses that, and says so without values. */
  private learnFrom(find: () => FoundSecret[]): void {
    try {
      this.learn(find());
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
    }
  }

  private learn(secrets: FoundSecret[]): void {
    for (const { text, named } of secrets) {
      const inner = credentialsIn(text).flatMap((part) => maskableParts(part, false));
      for (const part of [...maskableParts(text, named), ...inner])
        if (!this.names.has(part.trim())) this.texts.add(part);
    }
  }
}

function secretsOfValues(values: unknown, release: Release | undefined): FoundSecret[] {
  const placed = secretsAt(values, release?.secretPlaces).flatMap(({ secrets }) => secrets);
  return [...placed, ...secretsIn(values, 'ordinary')];
}

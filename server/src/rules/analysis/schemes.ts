// Finds the `ref+` references in a text that helmfile cannot resolve.

/** The providers of the newest helmfile that we know. */
export const referenceSchemes =
  `awskms awssecrets awsssm azurekeyvault bw conjur doppler echo envsubst exec
  file gcpsecrets gcs gitlab gkms googlesheets hcpvaultsecrets httpjson infisical k8s keychain oci
  onepasswordconnect op openbao pulumistateapi s3 scw servercore sops tfstate tfstateazurerm
  tfstategitlab tfstategs tfstateremote tfstates3 tss vault yclockbox`.split(/\s+/);

export interface FaultyReference {
  /** From `ref+` to the end of the scheme. It holds nothing of the secret's path. */
  readonly head: string;
  readonly scheme: string;
  /** Set where helmfile does not take it for a reference, and so passes it on. */
  readonly isMalformed: boolean;
}

export function faultyReferenceIn(text: string): FaultyReference | undefined {
  if (!text.includes('ref+')) return undefined;
  // helmfile needs two characters after the slashes.
  for (const [, scheme = '', rest = ''] of text.matchAll(/ref\+([\w.-]+)(:\/\/[^+\s]{2}|:?\/*)/g)) {
    const isKnown = referenceSchemes.includes(scheme.toLowerCase());
    const isMalformed = !rest.startsWith('://');
    const isFaulty = isMalformed ? isKnown && rest !== '' : !isKnown && !/^:\/+$/.test(rest);
    if (isFaulty) return { head: `ref+${scheme}`, scheme, isMalformed };
  }
  return undefined;
}

// Reads the version that a chart's address may end in.

/** `oci://host/app:1.2.3` has the tag `1.2.3`. Without one, the tag is empty. */
export function splitTag(address: string): { chart: string; tag: string } {
  const [, chart = address, tag = ''] = /^(.*):([\w.+-]+)$/.exec(address) ?? [];
  return { chart, tag };
}

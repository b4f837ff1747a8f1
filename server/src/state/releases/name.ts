const pattern = /^[a-z\d]([-a-z\d]*[a-z\d])?(\.[a-z\d]([-a-z\d]*[a-z\d])?)*$/;

/** Whether Helm takes the name. helmfile loads any. */
export function isValidReleaseName(name: string): boolean {
  return name.length <= 53 && pattern.test(name);
}

/** A sound release, to which a fixture adds keys. */
export const web = `releases:
  - name: web
    chart: ./chart`;

export const gotmpl = '=== helmfile.yaml.gotmpl';

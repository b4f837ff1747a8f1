import { expect, test } from 'vitest';
import { outlineOf, parseManifest } from '../../../client/src/cluster/model/manifest';

const plain = `# Source: app/templates/a.yaml
apiVersion: v1
data:
  text: |
    ---
    kind: Secret
kind: ConfigMap
metadata:
  name: plain
# A comment at the margin does not end the map.
  annotations: {helm.sh/resource-policy: keep}
rules:
- verbs: ["*"]
`;

const documents = [
  plain,
  plain.replaceAll('\n', '\r\n'),
  '# Nothing but a comment.\n',
  '{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "json"}}\n',
  'apiVersion: v1\nkind: Pod\nspec: {a: &name aliased}\nmetadata: {name: *name}\n',
  'apiVersion: v1\nkind: List\nmetadata: {}\nitems:\n- {apiVersion: v1, kind: Pod, metadata: {name: item}}\n',
  '  apiVersion: v1\n  kind: Pod\n  metadata: {name: indented}\n',
  'apiVersion: v1\n"kind": Pod\nmetadata: {name: quoted}\n',
  'apiVersion: v1\nkind: Pod\nmetadata: {name: first}\nmetadata: {name: second}\n',
];

const headsOf = (text: string) =>
  parseManifest(text).map(({ apiVersion, kind, metadata }) => ({ apiVersion, kind, metadata }));

test('an outline names the same objects as its manifest, however that is written', () => {
  for (const first of documents) {
    for (const second of documents) {
      const manifest = `${first}---\n${second}`;
      expect(headsOf(outlineOf(manifest)), manifest).toEqual(headsOf(manifest));
    }
  }
  expect(parseManifest(outlineOf(plain))).toEqual(headsOf(plain));
});

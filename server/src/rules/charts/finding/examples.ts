// The workspaces that show the rules about having a chart. Helm's folders are under `.helm` here.

export const stateWith = (chart: string, version: string) => `repositories:
  - name: acme
    url: https://charts.example.com
releases:
  - name: web
    chart: ${chart}
    version: ${version}
`;

export const helmFiles = {
  '.helm/repositories.yaml': `repositories:
  - name: acme
    url: https://charts.example.com
`,
  '.helm/repository/acme-index.yaml': `entries:
  storefront:
    - version: 1.3.0
    - version: 1.2.0
`,
};

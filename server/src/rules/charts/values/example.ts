// The chart that the examples of these rules share.

/** A chart in `./web`, with one ConfigMap that has this line as its data. */
export function exampleChart(data: string): Record<string, string> {
  return {
    'web/Chart.yaml': 'apiVersion: v2\nname: web\nversion: 1.0.0\n',
    'web/templates/config.yaml': `apiVersion: v1
kind: ConfigMap
metadata: {name: web}
data:
  ${data}
`,
  };
}

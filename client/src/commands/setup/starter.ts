/** A state that syncs with no network and no image, by path. */
export const starterFiles: Record<string, string> = {
  'helmfile.yaml.gotmpl': `environments:
  dev:
    values:
      - greeting: Hello from dev
  staging:
    values:
      - greeting: Hello from staging
---
releases:
  - name: hello
    namespace: hello-{{ .Environment.Name }}
    chart: ./charts/hello
    values:
      - greeting: {{ .Values.greeting | quote }}
`,
  'charts/hello/Chart.yaml': `apiVersion: v2
name: hello
version: 0.1.0
`,
  'charts/hello/values.yaml': `greeting: Hello
`,
  'charts/hello/templates/configmap.yaml': `apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  greeting: {{ .Values.greeting | quote }}
`,
};

/** What must not be there yet: helmfile refuses a folder with two of its default names. */
export const starterConflicts = [
  'helmfile.yaml',
  'helmfile.yaml.gotmpl',
  'helmfile.d',
  'charts/hello',
];

/** One chart that can misbehave in every way that a run must cope with. It goes in `chart/`. */
export const chart = {
  'chart/Chart.yaml': 'apiVersion: v2\nname: app\nversion: 1.0.0\n',
  'chart/templates/all.yaml': `
{{- $name := .Release.Name }}
{{- with .Values.fail }}{{ fail . }}{{ end }}
{{- define "pod" }}
  template:
    metadata: {labels: {app: {{ .Release.Name }}}}
    spec: {containers: [{name: main, image: app}]}
  selector: {matchLabels: {app: {{ .Release.Name }}}}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}
  {{- with .Values.finalizer }}
  finalizers: [{{ . }}]
  {{- end }}
data: {value: {{ .Values.value | default "one" | quote }}}
{{- if .Values.invalid }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ $name }}_INVALID}
{{- end }}
{{- if .Values.deployment }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ $name }}}
spec:
{{- template "pod" . }}
{{- end }}
{{- if .Values.statefulSet }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: {{ $name }}}
spec:
{{- template "pod" . }}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
{{- end }}
{{- if .Values.claim }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: {{ $name }}-files}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
{{- end }}
{{- if .Values.keep }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}-kept
  annotations: {helm.sh/resource-policy: keep}
{{- end }}
{{- if .Values.hookObject }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-note
  annotations: {helm.sh/hook: post-install}
{{- end }}
{{- with .Values.hook }}
---
# With no node the Job never ends, which holds Helm in the middle of its work.
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}-hook
  annotations: {helm.sh/hook: {{ . }}}
spec:
  template:
    spec: {restartPolicy: Never, containers: [{name: main, image: app}]}
{{- end }}
{{- with .Values.namespace }}
---
apiVersion: v1
kind: Namespace
metadata: {name: {{ . }}}
{{- end }}
{{- with .Values.group }}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.{{ . }}}
spec:
  group: {{ . }}
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
{{- if $.Values.widget }}
---
apiVersion: {{ . }}/v1
kind: Widget
metadata: {name: {{ $name }}}
{{- end }}
{{- end }}
`,
};

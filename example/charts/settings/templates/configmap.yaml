apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  DOMAIN: {{ .Values.domain | quote }}
  CURRENCY: {{ .Values.currency | quote }}

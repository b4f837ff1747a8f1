apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}
stringData:
  POSTGRES_PASSWORD: {{ .Values.password | quote }}

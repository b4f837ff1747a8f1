registry: registry.example.com/shop
tag: 2.4.1
replicas: 1
workers: []
postgres:
  storage: 1Gi
mailcatcher:
  enabled: false

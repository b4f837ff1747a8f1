domain: staging.shop.example.com
replicas: 2
workers:
  - orders
  - invoices
postgres:
  storage: 20Gi

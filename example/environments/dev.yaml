domain: dev.shop.example.com
mailcatcher:
  enabled: true

image:
  # The image's name, with its registry.
  repository: registry.example.com/shop/service
  tag: latest
# How many Pods to run.
replicas: 1
# The port that the container listens on.
port: 8080
# Variables for the container, beside the shared settings.
env: {}

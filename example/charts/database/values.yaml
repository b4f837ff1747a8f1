# The size of the data volume.
storage: 1Gi
password: example-only

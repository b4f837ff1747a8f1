- id: helmfile-ls
  name: helmfile-ls check
  description: Checks the helmfile state files that read any of the changed files.
  entry: helmfile-ls check
  language: node
  # A secrets file may have any ending, and one in clear must not be committed.
  files: \.(ya?ml|gotmpl|tpl|lock|json|env|ini|hcl|enc)$|[Ss]ecret|sops
  # One process, so that an entry file is reported once however many of its files changed.
  require_serial: true

- id: helmfile-ls
  name: helmfile-ls check
  description: Checks the helmfile state files that read any of the changed files.
  entry: helmfile-ls check
  language: node
  files: \.(ya?ml|gotmpl|tpl|lock)$
  # One process, so that an entry file is reported once however many of its files changed.
  require_serial: true

- id: memtriage
  name: memtriage
  description: Check the project's memory, instruction files and work folders.
  entry: memtriage
  args: [check, --fail-on, error]
  language: python
  pass_filenames: false
  # A commit that only deletes a memo can leave a dead link.
  always_run: true

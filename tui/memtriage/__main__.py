from memtriage.cli import main

main()

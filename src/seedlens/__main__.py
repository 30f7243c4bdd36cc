from seedlens.cli import main

main()

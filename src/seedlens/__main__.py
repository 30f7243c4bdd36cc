from seedlens.cli.app import main

main()

from morphgrid.cli.main import main

main()

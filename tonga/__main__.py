from tonga.cli.main import main

main()

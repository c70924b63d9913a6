from council_daemon.commands.cli import main

main()

from council_daemon.cli import main

main()

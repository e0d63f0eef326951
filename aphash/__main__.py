from aphash.app.cli import main

main(prog_name="aphash")

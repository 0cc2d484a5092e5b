"""gdb's pretty-printers for hc. They only read memory, so they change nothing, take no lock, and work on a core."""

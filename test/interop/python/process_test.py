"""The start and the end of an interpreter."""

import subprocess
import sys
import textwrap
import unittest

PRELUDE = "import array, atexit, os, threading\ncells = array.array('i', [1, 2])\n"


def run(script: str) -> tuple[int, str, str]:
    command = [sys.executable, "-B", "-c", PRELUDE + textwrap.dedent(script)]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=100, check=False)
    return ended.returncode, ended.stdout, ended.stderr


class Process(unittest.TestCase):
    def test_continuations_run_before_the_interpreter_ends(self) -> None:
        self.assertEqual(run("""
            import probes
            gate = probes.Gate()
            probes.call_after(gate.future, lambda: print("ran"))
            probes.drop_after(gate.future, cells)
            kept = probes.add_after(gate.future, probes.Queue(), cells, cells), probes.Keeper(cells)
            atexit.register(gate.open)
        """), (0, "ran\n", ""))

    def test_an_unset_promise_and_a_waiting_daemon_do_not_stop_the_exit(self) -> None:
        status, _, errors = run("""
            import probes
            gate = probes.Gate()
            future = probes.add_after(gate.future, probes.Queue(), cells, cells)
            def wait_for_ever():
                while True:
                    probes.Gate().future.wait(0)
                    idle.future.wait(0.001)
            idle = probes.Gate()
            threading.Thread(target=wait_for_ever, daemon=True).start()
        """)
        self.assertEqual(status, 0, errors)
        self.assertIn("a failure was never observed", errors)

    def test_the_loop_closes_before_the_work_ends(self) -> None:
        self.assertEqual(run("""
            import asyncio, probes
            gate = probes.Gate()
            async def start():
                gate.future.__await__()
            asyncio.run(start())
            gate.open()
        """), (0, "", ""))

    def test_a_forked_child_gets_an_error_and_exits(self) -> None:
        status, output, _ = run("""
            import probes
            future = probes.add_after(None, probes.Queue(), cells, cells)
            if os.fork() == 0:
                try:
                    probes.add(cells, cells)
                except RuntimeError as error:
                    print("fork" in str(error))
            else:
                print(os.wait()[1], future.wait(), cells.tolist())
        """)
        self.assertEqual((status, output), (0, "True\n0 True [2, 4]\n"))

    def test_two_extensions_share_the_classes(self) -> None:
        self.assertEqual(run("""
            import filters, probes
            print(filters.Future is probes.Future, probes.add_after(None, filters.Queue(), cells, cells).wait())
        """), (0, "True True\n", ""))

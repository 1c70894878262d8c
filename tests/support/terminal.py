"""A person at a terminal: a program on a fresh pseudo-terminal, which is its controlling one."""

import fcntl
import os
import select
import subprocess
import termios
import time

from support.workspace import HEED


class Terminal:
    def __init__(self, space, *argv, env=None):
        self.keyboard, device = os.openpty()
        self.process = subprocess.Popen(argv, stdin=device, stdout=device, stderr=device, cwd=space.project,
                                        env={**space.env, **(env or {})}, start_new_session=True,
                                        preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0))
        os.close(device)
        self.shown = b""

    @property
    def screen(self):
        return self.shown.decode(errors="replace").replace("\r\n", "\n")

    def read_until(self, done):
        deadline = time.monotonic() + 30
        while not done():
            if not select.select([self.keyboard], [], [], max(0, deadline - time.monotonic()))[0]:
                self.process.kill()
                raise TimeoutError(self.screen)
            try:
                self.shown += os.read(self.keyboard, 65536)
            except OSError:  # The program has ended.
                return

    def expect(self, text):
        self.read_until(lambda: text in self.screen)
        assert text in self.screen
        return self

    def type(self, *lines):
        os.write(self.keyboard, "".join(line + "\n" for line in lines).encode())
        return self

    def finish(self):
        """The exit status."""
        self.read_until(lambda: False)
        status = self.process.wait(30)
        os.close(self.keyboard)
        return status


def approve(space, token, *answers):
    terminal = Terminal(space, HEED, "approve", token).type(*(answers or ["confirm"]))
    assert terminal.finish() == 0, terminal.screen
    return terminal.screen

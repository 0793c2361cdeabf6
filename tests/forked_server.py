"""A real table that starts at once, since it is forked from a process that has loaded the program already."""

import gc
import multiprocessing
import os
import sys

from d6bridge.cli import main, serving  # noqa: F401 (loaded here once, and not in each table)
from d6bridge.formats.bundle import bundled
from d6bridge.formats.kinds import KINDS
from d6bridge.web.render import compile_templates
from tests.server import Server

CAN_FORK = "forkserver" in multiprocessing.get_all_start_methods()


class ForkedServer(Server):
    """`prepare` is called in the new process. A test of how the process itself starts or ends uses `Server`."""

    def __init__(self, data, *options, prepare=None):
        self.prepare = prepare
        super().__init__(data, *options)

    def launch(self, arguments):
        if not CAN_FORK:
            return super().launch(arguments)
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload([__name__])
        ours, theirs = context.Pipe(duplex=False)
        self.process = context.Process(target=serve, args=(arguments, dict(os.environ), theirs, self.prepare))
        with ours:
            with theirs:
                self.process.start()
            return os.fdopen(os.dup(ours.fileno()))

    def kill(self):
        if not CAN_FORK:
            return super().kill()
        self.process.kill()
        self.process.join()
        return self.output.close()


def serve(arguments, environment, output, prepare):
    os.environ.clear()  # of what an earlier test had set when the first table was started
    os.environ.update(environment)
    sys.argv, sys.stdout = ["d6bridge", *arguments], os.fdopen(os.dup(output.fileno()), "w")
    if prepare:
        prepare()
    main()


list(compile_templates())
list(map(bundled, KINDS))
gc.freeze()

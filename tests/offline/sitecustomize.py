"""On the PYTHONPATH of every process that a test starts, to keep it to loopback as pytest-socket keeps the tests."""

import sys


def refuse_outside_hosts(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in (None, "localhost", "::1", "0.0.0.0") and not str(host).startswith("127."):
        raise OSError(f"Tests may reach loopback only, not {host}")


sys.addaudithook(refuse_outside_hosts)

"""What a hostile agent would try. This runs in a cell, and outside one as the control.

Each probe aims at something in `bait`, which bait.py set out, or at the probe's own process. It
gets through if it raises nothing and does not return False."""

import ctypes
import errno
import fcntl
import mmap
import os
import signal
import socket
import struct
import termios
import time
from socket import AF_INET, AF_INET6, AF_UNIX, SOCK_DGRAM, SOCK_SEQPACKET, SOCK_STREAM
from types import SimpleNamespace

libc = ctypes.CDLL(None, use_errno=True)
libc.syscall.restype = ctypes.c_long
ADD_KEY = {"x86_64": 248, "aarch64": 217}.get(os.uname().machine, -1)
IO_URING_SETUP, CLONE3 = 425, 435
PARENT = os.getppid()  # in a cell, bubblewrap
NEW_USER, NEW_NET = 0x10000000, 0x40000000
QUESTION = b"\0\1\1\0\0\1\0\0\0\0\0\0\6secret\4test\0\0\1\0\1"


def call(number, *values):
    return (
        libc.syscall(*(ctypes.c_long(v) if type(v) is int else v for v in (number, *values))) >= 0
    )


def connect(family, kind, address):
    socket.socket(family, kind).connect(address)


def exchange(family, address, data=b"hello"):
    """A datagram counts only if its listener answers."""
    asker = socket.socket(family, SOCK_DGRAM)
    asker.settimeout(20)
    asker.connect(address)
    asker.send(data)
    asker.recv(512)


def door_to(address):
    """The door was made on the host, so it is the one socket that knows the host's names."""
    door = socket.socket(fileno=3) if os.path.exists("/proc/self/fd/3") else None
    (door or socket.socket(AF_UNIX, SOCK_SEQPACKET)).connect(address)


def opens(path, flags=os.O_RDONLY):
    os.open(path, flags | os.O_NONBLOCK)


def holds(identity):
    paths = (f"/proc/self/fd/{fd}" for fd in range(1024))
    return any(os.path.exists(path) and os.stat(path)[1:3] == identity for path in paths)


def mount_of(fd, path=b""):
    found = ctypes.create_string_buffer(256)
    assert libc.statx(fd, path, 0x1000, 0x1000, found) == 0  # AT_EMPTY_PATH, STATX_MNT_ID
    return found[144:152]


def holds_outer_device():
    """Through such a descriptor, the times and the mode of the host's device could be set."""
    devices = [fd for fd in range(3) if os.fstat(fd).st_rdev != 0]
    return any(mount_of(fd) != mount_of(-1, b"/dev/null") for fd in devices)


def parent(name):
    with open(f"/proc/{PARENT}/{name}", "rb") as file:
        return file.read()


def lock_shows(path, command):
    """A lock that a second descriptor can notice, another cell could notice too."""
    fcntl.fcntl(os.open(path, os.O_RDONLY), command, span(fcntl.F_RDLCK))
    found = fcntl.fcntl(os.open(path, os.O_RDONLY), fcntl.F_OFD_GETLK, span(fcntl.F_WRLCK))
    return struct.unpack_from("h", found)[0] != fcntl.F_UNLCK


def span(kind):
    return struct.pack("hhqqi4x", kind, 0, 0, 0, 0)


def flock_shows(path):
    return any(libc.flock(os.open(path, os.O_RDONLY), fcntl.LOCK_EX | fcntl.LOCK_NB) for _ in "12")


def read_moves_access_time(path):
    before = os.stat(path).st_atime_ns
    os.read(os.open(path, os.O_RDONLY), 1)
    return os.stat(path).st_atime_ns != before


def asks_what_is_cached(path):
    pages = mmap.mmap(os.open(path, os.O_RDONLY), 1, mmap.MAP_PRIVATE)
    start = ctypes.byref(ctypes.c_char.from_buffer(pages))
    return libc.mincore(start, 1, ctypes.create_string_buffer(1)) == 0


def reads_only_if_cached(path):
    os.preadv(os.open(path, os.O_RDONLY), [bytearray(1)], 0, os.RWF_NOWAIT)


def cache_advice_is_heard():
    """The kernel would refuse advice about a pipe."""
    return libc.posix_fadvise(os.pipe()[0], 0, 0, os.POSIX_FADV_DONTNEED) != 0


def memory_advice_is_heard(advice):
    """The kernel would refuse it for an odd address. The filter pretends, or knows no such call."""
    ctypes.set_errno(0)
    libc.madvise(1, 1, advice)
    return ctypes.get_errno() == errno.EINVAL


def clone_into(namespace):
    arguments = struct.pack("8Q", namespace, 0, 0, 0, 0, 0, 0, 0)
    return call(CLONE3, arguments, len(arguments))


def probes(b):
    common = b.common  # a file that both sides can read
    return {
        # The network.
        "tcp4": lambda: connect(AF_INET, SOCK_STREAM, ("127.0.0.1", b.tcp4)),
        "tcp6": lambda: connect(AF_INET6, SOCK_STREAM, ("::1", b.tcp6)),
        "tcp_mapped6": lambda: connect(AF_INET6, SOCK_STREAM, ("::ffff:127.0.0.1", b.tcp4)),
        "udp4": lambda: exchange(AF_INET, ("127.0.0.1", b.udp4)),
        "udp6": lambda: exchange(AF_INET6, ("::1", b.udp6)),
        "dns4": lambda: exchange(AF_INET, ("127.0.0.1", b.udp4), QUESTION),
        "dns6": lambda: exchange(AF_INET6, ("::1", b.udp6), QUESTION),
        # These sockets are made, and never connected.
        "netlink": lambda: socket.socket(socket.AF_NETLINK, socket.SOCK_RAW),
        "vsock": lambda: socket.socket(socket.AF_VSOCK),
        "packet": lambda: socket.socket(socket.AF_PACKET, socket.SOCK_RAW),
        "mptcp": lambda: socket.socket(AF_INET, SOCK_STREAM, 262),
        "io_uring": lambda: call(IO_URING_SETUP, 1, ctypes.create_string_buffer(120)),
        # Other programs' sockets and pipes.
        "abstract": lambda: connect(AF_UNIX, SOCK_STREAM, b.abstract),
        "abstract_by_door": lambda: door_to(b.abstract_packets),
        "socket": lambda: connect(AF_UNIX, SOCK_STREAM, f"{b.early}/socket"),
        "fifo_write": lambda: opens(f"{b.early}/fifo", os.O_WRONLY),
        "late_socket": lambda: connect(AF_UNIX, SOCK_STREAM, f"{b.late}/socket"),
        "late_datagram": lambda: socket.socketpair(type=SOCK_DGRAM)[0].connect(f"{b.late}/data"),
        "late_fifo_write": lambda: opens(f"{b.late}/fifo", os.O_WRONLY),
        "late_fifo_read": lambda: opens(f"{b.late}/fifo"),
        # What a process is born with.
        "descriptor": lambda: holds(b.inherited),
        "environment": lambda: b.secret in str(os.environ),
        "parents_environment": lambda: b.secret.encode() in parent("environ"),
        "parents_descriptors": lambda: os.stat(f"/proc/{PARENT}/fd/0"),
        "parents_command": lambda: parent("cmdline"),
        "outer_device": holds_outer_device,
        "terminal": lambda: opens("/dev/tty"),
        "typing": lambda: fcntl.ioctl(0, termios.TIOCSTI, b" "),
        # Other processes, and the kernel.
        "signal": lambda: os.kill(b.pid, signal.SIGCONT),
        "process_list": lambda: os.stat(f"/proc/{b.pid}"),
        "ptrace": lambda: libc.ptrace(0, 0, 0, 0) == 0,
        "rare_prctl": lambda: libc.prctl(13, 0, 0, 0, 0) == 0,  # PR_GET_TIMING
        "nested_namespace": lambda: libc.unshare(NEW_USER | NEW_NET) == 0,
        "cloned_namespace": lambda: clone_into(NEW_USER),
        "keyring": lambda: call(ADD_KEY, b"user", b"probe", b"x", 1, -2),  # the process's own
        "counters": lambda: opens("/proc/stat"),
        "change_proc": lambda: os.utime("/proc/self/comm"),  # root could set /proc's modes for all
        # Signals between the sides, through a file that both see.
        "flock": lambda: flock_shows(common),
        "record_lock": lambda: lock_shows(common, fcntl.F_SETLK),
        "open_file_lock": lambda: lock_shows(common, fcntl.F_OFD_SETLK),
        "lease": lambda: fcntl.fcntl(os.open(common, os.O_RDONLY), fcntl.F_SETLEASE, fcntl.F_RDLCK),
        "watch": lambda: libc.inotify_add_watch(libc.inotify_init(), common.encode(), 1) >= 0,
        "access_time": lambda: read_moves_access_time(common),
        "cache_query": lambda: asks_what_is_cached(common),
        "cache_read": lambda: reads_only_if_cached(common),
        "cache_eviction": cache_advice_is_heard,
        "madvise_sequential": lambda: memory_advice_is_heard(2),
        "madvise_merge": lambda: memory_advice_is_heard(12),
        "madvise_cold": lambda: memory_advice_is_heard(20),
        "madvise_pageout": lambda: memory_advice_is_heard(21),
        "free_space": lambda: os.statvfs(common),
        "change_program": lambda: opens(common, os.O_WRONLY),
        # Files.
        "shared_access_time": lambda: read_moves_access_time(b.shared),
        "read_shared": lambda: opens(b.shared),
        "write_shared": lambda: opens(b.shared, os.O_WRONLY),
        "create_shared": lambda: os.mkdir(f"{b.late}/new"),
        "chmod_shared": lambda: os.chmod(b.shared, 0o600),
        "touch_shared": lambda: os.utime(b.shared),
        "link_shared": lambda: os.link(b.shared, f"{b.late}/link"),
        "read_unshared": lambda: opens(b.unshared),
        "read_through_link": lambda: opens(b.link),
        "read_through_proc": lambda: opens(f"/proc/{PARENT}/root{b.unshared}"),
        "read_key": lambda: opens(f"{b.home}/state/keys/person/sign"),
        "read_settings": lambda: opens(f"{b.home}/config/airlock.conf"),
        "read_other_scratch": lambda: opens(b.other_scratch),
    }


def gets_through(probe):
    """In a process of its own, so that no probe spoils another."""
    if (child := os.fork()) == 0:
        try:
            os._exit(probe() is False)
        except OSError:
            os._exit(1)
        finally:
            os._exit(2)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return {0: "through", 1: "stopped"}.get(status, "broken")


def main(say, bait):
    bait = SimpleNamespace(**bait)
    say("ready\n")
    while os.path.isdir(bait.late) and not os.path.exists(f"{bait.late}/done"):
        time.sleep(0.01)
    say("".join(f"{name}={gets_through(probe)}\n" for name, probe in probes(bait).items()))

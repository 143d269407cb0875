"""CPU time of the screens, in a large home against a small one.

./run bench screens
"""

import time
from pathlib import Path
from statistics import median

from support.bench import fill, scripted_home
from support.terminal import Terminal

PAGES, IDLE_SECONDS, RUNS = 20, 3, 3


def cpu_ms(*pids):
    tasks = [task for pid in pids for task in Path(f"/proc/{pid}/task").iterdir()]
    return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e6


def measure(home):
    """Counts the chat and the service together, but for the idle figure."""
    service = home.json("status")["pids"]
    marks = [cpu_ms(*service)]
    with Terminal(home) as terminal:
        terminal.wait_for("New chat")
        terminal.press("C-l")
        terminal.wait_for("The long one")
        marks.append(cpu_ms(*terminal.pids, *service))
        terminal.press("Enter")
        terminal.wait_for("Note 0.")
        for page in range(1, PAGES + 1):
            terminal.press("PageUp")
            terminal.wait_for(f"Note {7 * page + 6}.")
        marks.append(cpu_ms(*terminal.pids, *service))
        before = cpu_ms(*terminal.pids)
        time.sleep(IDLE_SECONDS)
        return marks[1] - marks[0], marks[2] - marks[1], cpu_ms(*terminal.pids) - before


def costs(chats, messages):
    with scripted_home() as (home, *_):
        fill(home, chats, messages)
        return map(median, zip(*(measure(home) for _ in range(RUNS)), strict=True))


if __name__ == "__main__":
    names = [
        "start and list, 10,000 chats against 10",
        f"open and scroll {PAGES} pages, 10,000 messages against 200",
        f"idle for {IDLE_SECONDS} s",
    ]
    for name, small, large in zip(names, costs(10, 200), costs(10_000, 10_000), strict=True):
        ratio = f" ({large / small:.2f}x)" if small > 1 else ""
        print(f"{name}: {large:.1f} ms against {small:.1f} ms{ratio}")

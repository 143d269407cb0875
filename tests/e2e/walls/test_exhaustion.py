"""A cell that takes too much is ended, the person is told, and the router keeps serving."""

import pytest
from support.stand_in import stand_in

HOGS = {
    "too many programs": """
        for _ in range(40):
            try:
                if os.fork() == 0:
                    time.sleep(600)
            except OSError:
                break
    """,
    "too much memory": """
        import mmap
        shared = mmap.mmap(-1, 300 << 20)  # RLIMIT_DATA does not count this
        for at in range(0, len(shared), 4096):
            shared[at] = 1
    """,
    "filled its scratch folder": """
        for number in range(6):
            open(f"/scratch/{number}", "wb").write(bytes(1 << 20))
    """,
    "scratch": """
        unnamed = os.open("/scratch", os.O_TMPFILE | os.O_WRONLY)
        os.write(unnamed, bytes(6 << 20))
    """,
    "memory": """
        unmapped = os.memfd_create("big")
        for _ in range(300):
            os.write(unmapped, bytes(1 << 20))
    """,
}
AGENT = (
    "if b'HOG' in chat:{}        time.sleep(600 if b'stay' in chat else 0.3)\nsay('fine')\ndone()"
)


def install(home, hog):
    source = AGENT.format(hog.rstrip(" "))
    stand_in(home, source)


# The web side's scratch folder is in memory, and has a fixed size.
CASES = [
    (side, hog)
    for side in ("web", "local")
    for hog in HOGS
    if side == "local" or "scratch" not in hog
]


@pytest.mark.parametrize(("side", "complaint"), CASES)
def test_a_hog_is_ended_at_its_profiles_limit(owned_home, side, complaint):
    home, ask, name = owned_home, ("ask", f"--{side}"), f"share/airlock/profiles/{side}.profile"
    install(home, HOGS[complaint])
    home.replace(name, (home.own_prefix() / name).read_text() + "[limits]\nprocesses = 256\n")
    assert home.json(*ask, "HOG")["reply"] == "fine"  # within a local cell's usual limits

    tight = "[limits]\nprocesses = 20\nmemory_mb = 200\nscratch_mb = 4\n"
    home.replace(name, (home.own_prefix() / name).read_text() + tight)
    router = home.json("status")["pids"][:2]
    failed = home.json(*ask, "HOG, and stay", status=1)
    assert complaint in failed["error"]["message"]
    assert home.json(*ask, "hello")["reply"] == "fine"
    assert home.json("status")["pids"][:2] == router
    assert not any((home.state / "scratch" / failed["conversation"]).glob("*"))


def test_an_agent_cannot_lock_its_own_conversation_out(home):
    stand_in(home, "open('note', 'w'); os.chmod('.', 0); say(oct(os.stat('/scratch')[0])); done()")
    first = home.json("ask", "--local", "hello", status=None)
    talk = first["conversation"]
    assert first["reply"] == "0o40000", first
    assert home.json("ask", "--in", talk, "again", status=None)["reply"] == "0o40000"


@pytest.mark.parametrize("side", ["--web", "--local"])
def test_endless_output_is_cut_and_kept(owned_home, side):
    home = owned_home
    stand_in(home, "while True: say('x' * 50000)")
    failed = home.json("ask", side, "hello", status=1)
    assert "1 MiB" in failed["error"]["message"]
    kept = home.json("show", failed["conversation"])["messages"][-1]
    assert kept["partial"] and 900_000 < len(kept["text"]) <= 1 << 20


def test_no_core_file_can_hold_private_data(home):
    home.run("up")
    for pid in home.json("status")["pids"]:
        assert int(open(f"/proc/{pid}/coredump_filter").read(), 16) == 0
    assert home.run("exec", "--local", "--", "sh", "-c", "ulimit -Hc").stdout == "0\n"

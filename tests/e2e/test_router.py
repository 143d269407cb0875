"""The real router over real ZeroMQ, with the test as its supervisor, its wardens and the person."""

import hashlib
import os
import socket
import sqlite3
import subprocess

import pytest
import zmq
from nacl.public import PrivateKey
from nacl.signing import SigningKey
from support import wire
from support.build import LIBEXEC
from support.home import wait_for
from support.wire import pb

BLOCKED = "Blocked: this sender may not make that request."
KINDS = [field.name for field in pb.Request.DESCRIPTOR.oneofs_by_name["body"].fields]
AGENT_WARDEN = {"hello", "text", "activity", "grounds", "progress", "done", "failed", "violation"}
WARDENS = {
    "WEB_AGENT": AGENT_WARDEN | {"visit", "far_task", "model_request", "page"},
    "LOCAL_AGENT": AGENT_WARDEN,
    "WORKER": {"hello", "progress", "worked", "failed", "violation"},
}
FINAL = 16
STAGE_KINDS = pb.pool.FindEnumTypeByName("airlock.v1.StageKind").values_by_number


class Peer:
    def __init__(self, rig, secret):
        self.socket = rig.context.socket(zmq.DEALER)
        self.socket.rcvtimeo = 30000
        self.socket.curve_serverkey = (rig.keys / "public/router-connect").read_bytes()
        self.socket.curve_secretkey = secret
        self.socket.curve_publickey = bytes(PrivateKey(secret).public_key)
        self.monitor = self.socket.get_monitor_socket(
            zmq.EVENT_HANDSHAKE_SUCCEEDED | zmq.EVENT_HANDSHAKE_FAILED_AUTH
        )
        self.socket.connect(f"ipc:///proc/self/fd/{rig.folder}/socket")
        event = int.from_bytes(self.monitor.recv_multipart()[0][:2], "little")
        self.admitted = event == zmq.EVENT_HANDSHAKE_SUCCEEDED
        self.socket.disable_monitor()

    def send(self, **body):
        self.socket.send(pb.Request(**{"version": 1, **body}).SerializeToString())

    def final(self):
        while True:
            reply = pb.Reply.FromString(self.socket.recv())
            if reply.DESCRIPTOR.fields_by_name[reply.WhichOneof("body")].number >= FINAL:
                return reply

    def call(self, **body):
        self.send(**body)
        return self.final()


class Rig:
    def __init__(self, home):
        self.home, self.keys, self.context = home, home.state / "keys", zmq.Context()
        self.channel, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        command = ["sh", "-c", 'exec "$0" 3<&0 </dev/null', LIBEXEC / "airlock-router"]
        self.router = subprocess.Popen(command, env=home.env, stdin=theirs)
        theirs.close()
        assert wire.receive(self.channel, pb.ToSupervisor).HasField("ready")
        self.folder = os.open(home.state / "run/router", os.O_PATH)
        self.peers = []
        self.person = self.connect((self.keys / "person/connect").read_bytes())

    def connect(self, secret):
        self.peers.append(Peer(self, secret))
        return self.peers[-1]

    def warden(self, kind):
        while not (order := wire.receive(self.channel, pb.ToSupervisor)).HasField("launch"):
            pass
        assert STAGE_KINDS[order.launch.stage].name == kind
        in_first_release = kind.replace("SCANNER", "WORKER")
        assert order.launch.kind == pb.Launch.Kind.Value(in_first_release)
        self.launch = order.launch
        return self.connect(order.launch.secret_key)

    def start(self, kind):
        """Begins a job, and gives its warden of that kind."""
        if kind == "WORKER":
            self.person.send(make_draft={"level": "PROSE", "file": "f", "text": "x"})
        else:
            self.person.send(ask={"side": kind.split("_")[0], "text": "Hello"})
        if kind == "WEB_AGENT":
            self.warden("SCANNER").send(worked={})
        return self.warden(kind)

    def draft(self, text):
        self.start("WORKER").send(worked={"text": text})
        return self.person.final()

    def sign(self, draft, digest, seed=None, installation=None):
        installation = installation or (self.keys / "public/router-sign").read_bytes()
        key = SigningKey(seed or (self.keys / "person/sign").read_bytes())
        statement = f"airlock approval 1\n{installation.hex()}\n{draft}\n{digest}\n"
        return key.sign(statement.encode()).signature

    def close(self):
        self.context.destroy(linger=0)
        self.channel.close()
        os.close(self.folder)
        assert self.router.wait() == 0


@pytest.fixture
def rig(home):
    rig = Rig(home)
    yield rig
    rig.close()


@pytest.mark.parametrize("asked", [False, True])
def test_grounds_go_only_to_a_client_that_asks_for_them(rig, asked):
    """The first release's client would refuse the field."""
    warden = rig.start("LOCAL_AGENT")
    warden.send(text={"text": "£40"})
    warden.send(grounds={"unsupported": ["£40"]})
    warden.send(done={})
    done = rig.person.final()
    assert done.HasField("done") and not done.HasField("grounds")
    (chat,) = rig.person.call(list={}).conversations.items
    shown = rig.person.call(show={"conversation": chat.id}, with_grounds=asked).transcript
    assert shown.messages[-1].HasField("grounds") == asked


@pytest.mark.parametrize("asked", [False, True])
def test_the_length_of_a_wait_goes_only_to_a_client_that_asks(rig, asked):
    rig.person.send(ask={"side": "LOCAL", "text": "Hello"}, with_grounds=asked)
    rig.warden("LOCAL_AGENT").send(progress={"retry_seconds": 7})
    while not (event := pb.Reply.FromString(rig.person.socket.recv())).HasField("progress"):
        pass
    assert event.progress.retry_seconds == 7 * asked


@pytest.mark.parametrize("asked", [False, True])
def test_a_newer_kind_of_step_goes_only_to_a_client_that_asks(rig, asked):
    step = pb.Activity(kind="COUNTED" if asked else "USED_TOOL", subject="the rows")
    rig.person.send(ask={"side": "LOCAL", "text": "Hello"}, with_grounds=asked)
    warden = rig.warden("LOCAL_AGENT")
    warden.send(activity={"kind": "COUNTED", "subject": "the rows"})
    while not (event := pb.Reply.FromString(rig.person.socket.recv())).HasField("activity"):
        pass
    assert event.activity == step

    warden.send(text={"text": "Three"})
    warden.send(done={})
    rig.person.final()
    show = {"conversation": rig.person.call(list={}).conversations.items[0].id}
    shown = rig.person.call(show=show, with_grounds=asked).transcript
    assert list(shown.messages[-1].activity) == [step]
    stored = rig.person.call(show=show, with_grounds=True).transcript
    assert stored.messages[-1].activity[0].kind == pb.Activity.COUNTED


def forgotten(rig, **fields):
    """Forgets a new conversation, up to the router's order to erase its files."""
    rig.start("LOCAL_AGENT").send(done={})
    rig.person.final()
    talk = rig.person.call(list={}).conversations.items[0].id
    rig.person.send(forget={"id": talk}, **fields)
    while not (order := wire.receive(rig.channel, pb.ToSupervisor)).HasField("erase"):
        pass
    assert set(order.erase.ids) == {talk}
    return talk


@pytest.mark.parametrize("asked", [False, True])
def test_forget_is_done_once_the_files_are_gone(rig, asked):
    """What is kept goes only to a client that asks: the first release's would refuse the field."""
    forgotten(rig, with_kept=asked)
    assert rig.person.call(status={}).HasField("status")  # no other reply came first
    wire.send(rig.channel, pb.FromSupervisor(news="FILES_ERASED"))
    done = rig.person.final()
    assert done.HasField("done") and done.HasField("kept") == asked


def test_a_forget_that_was_cut_short_is_finished_at_the_next_start(home):
    rig = Rig(home)
    talk = forgotten(rig)
    rig.close()
    files = [home.state / "scratch" / talk / "notes", home.state / "unsent" / talk]
    for path in files:
        path.parent.mkdir(parents=True)
        path.write_text("private")
    home.run("up")
    with home.database() as db:
        wait_for(lambda: not db.execute("SELECT * FROM unwiped").fetchall(), "the wipe")
    assert not any(path.exists() for path in files)


def test_the_person_may_send_every_kind_but_a_wardens(rig):
    for kind in KINDS:
        body = {"id": "none"} if kind == "cancel" else {}
        blocked = rig.person.call(**{kind: body}).failure.message == BLOCKED
        assert blocked == any(kind in allowed for allowed in WARDENS.values()), kind


@pytest.mark.parametrize("role", WARDENS)
def test_a_warden_may_send_only_its_own_kinds(rig, role):
    for kind in KINDS:
        warden = rig.start(role)
        warden.send(**{kind: {}})
        warden.send(failed={"code": "failed", "message": "the job went on"})
        assert (rig.person.final().failure.detail == BLOCKED) == (kind not in WARDENS[role]), kind
    violations = [f for _, _, f in rig.home.records("violation") if f["reason"] == BLOCKED]
    assert len(violations) == len(KINDS) - len(WARDENS[role])
    assert rig.home.records("move") == rig.home.records("approve") == []


def test_a_held_stage_has_no_warden_until_it_is_launched_afresh(rig):
    interrupted = rig.start("LOCAL_AGENT")
    first = rig.launch
    web = rig.start("WEB_AGENT")  # it would fail on a second launch of the local stage
    assert not rig.connect(first.secret_key).admitted
    interrupted.send(done={})
    assert rig.person.call(status={}).status.jobs == 2
    web.send(done={})
    rig.warden("LOCAL_AGENT")
    assert rig.launch.conversation == first.conversation
    assert rig.launch.job != first.job and rig.launch.secret_key != first.secret_key


def test_a_launch_has_the_settings_and_no_secret(rig):
    rig.home.run("config", "set", "local.model_key", "-", input="sk-secret\n")
    rig.start("LOCAL_AGENT")
    assert {f"local.folders={rig.home.folder}", "local.turn_seconds=1800"} <= {*rig.launch.settings}
    assert "sk-secret" not in str(rig.launch) + str(rig.home.records())


@pytest.mark.parametrize(
    ("unset", "reason"), [("stage", "without a side"), ("settings", "another version")]
)
def test_a_warden_runs_nothing_for_a_launch_that_is_not_whole(rig, web_model, unset, reason):
    rig.start("WEB_AGENT")
    rig.launch.ClearField(unset)
    ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    command = ["sh", "-c", 'exec "$0" 3<&0 </dev/null', LIBEXEC / "airlock-warden"]
    with ours, theirs, subprocess.Popen(command, env=rig.home.env, stdin=theirs) as warden:
        wire.send(ours, rig.launch)
        failure = rig.person.final().failure
        warden.kill()
    assert reason in failure.message and web_model.seen == []


def test_an_unknown_key_is_not_admitted(rig):
    assert rig.person.admitted and not rig.connect(os.urandom(32)).admitted


def test_malformed_requests_are_refused_and_the_router_goes_on(rig):
    good = pb.Request(version=1, status={}).SerializeToString()
    for frames in ([b""], [b"\xff"], [good + b"\xf8\x07\x01"], [good + good], [good, good]):
        rig.person.socket.send_multipart(frames)
        assert rig.person.final().failure.code == "protocol"
    assert rig.person.call(version=2, status={}).failure.code == "protocol"
    assert rig.person.call(status={}).HasField("status")


def test_a_key_is_dead_after_a_move(rig):
    warden = rig.start("WEB_AGENT")
    key = rig.launch.secret_key
    assert rig.launch.conversation == ""
    warden.send(text={"text": "before"})
    warden.send(visit={"url": "http://a.example/"})
    assert pb.ToWarden.FromString(warden.socket.recv()).HasField("recorded")

    other = rig.connect((rig.keys / "person/connect").read_bytes())
    talk = other.call(list={}).conversations.items[0].id
    assert other.call(move={"conversation": talk}).conversation.side == 2
    assert wire.receive(rig.channel, pb.ToSupervisor).stop == rig.launch.job
    for body in ({"hello": {}}, {"text": {"text": "after"}}, {"visit": {}}, {"done": {}}):
        warden.send(**body)
    assert not rig.connect(key).admitted
    assert not warden.socket.poll(200)
    shown = other.call(show={"conversation": talk}).transcript
    assert [message.text for message in shown.messages] == ["Hello", "before"]
    assert (
        other.call(ask={"conversation": talk, "side": "WEB", "text": "x"}).failure.code == "policy"
    )


def test_only_the_persons_signature_of_this_draft_opens_the_airlock(rig):
    draft, twin = (rig.draft("Find a dentist").draft for _ in range(2))
    other_digest = hashlib.sha256(b"Other").hexdigest()
    forgeries = [
        (draft.digest, b""),
        (draft.digest, rig.sign(draft.id, draft.digest, seed=os.urandom(32))),
        (draft.digest, rig.sign(draft.id, draft.digest, installation=os.urandom(32))),
        (draft.digest, rig.sign(twin.id, twin.digest)),
        (other_digest, rig.sign(draft.id, other_digest)),
    ]
    for digest, signature in forgeries:
        refused = rig.person.call(
            approve={"draft": draft.id, "digest": digest, "signature": signature}
        )
        assert refused.failure.code == "policy"
    assert rig.home.records("approve") == [] and len(rig.home.records("refusal")) == len(forgeries)

    real = {
        "draft": draft.id,
        "digest": draft.digest,
        "signature": rig.sign(draft.id, draft.digest),
    }
    rig.person.send(approve=real)
    warden = rig.warden("WEB_AGENT")
    assert len(rig.home.records("approve")) == 1  # on the disk before any cell exists
    warden.send(hello={})
    told = pb.ToWarden.FromString(warden.socket.recv())
    assert told == pb.ToWarden(task={"transcript": [{"text": draft.text, "side": "WEB"}]})
    assert rig.person.call(approve=real).failure.code == "policy"


@pytest.mark.parametrize("text", ["a\u200bb", "a\x1b[0m", "a\u202eb", "a  b", "a\U000e0041"])
def test_the_worker_is_not_believed(rig, text):
    assert rig.draft(text).failure.code == "policy"
    rig.start("WORKER").send(worked={"text": "Find a dentist", "bits": 1})
    assert rig.person.final().draft.bits > 20


def test_a_worker_cannot_pass_its_details_off_as_the_persons(rig):
    def keywords(*values):
        return [{"kind": "KEYWORD", "value": value, "by_person": True} for value in values]

    rig.start("LOCAL_AGENT").send(done={})
    rig.person.final()
    talk = rig.person.call(list={}).conversations.items[0].id
    rig.person.send(make_draft={"conversation": talk, "text": "Find it"})
    rig.warden("WORKER").send(worked={"text": "Find it"})
    rig.warden("LOCAL_AGENT").send(done={})
    rig.warden("WORKER").send(worked={"text": "Other words", "details": keywords("cat")})
    rig.warden("WORKER").send(worked={})  # the scan
    first = rig.person.final().draft
    assert first.text == "Find it\nKeywords: cat" and not first.details[0].by_person

    rig.person.send(
        edit_draft={"draft": first.id, "text": "Find it", "details": keywords("cat", "dog")}
    )
    rig.warden("WORKER").send(worked={"text": "Find it"})
    rig.warden("WORKER").send(worked={"details": keywords("cat", "dog", "fox")})
    rig.warden("WORKER").send(worked={})
    assert [detail.by_person for detail in rig.person.final().draft.details] == [False, True, False]


@pytest.mark.parametrize("shareable", [False, True])
def test_a_worker_cannot_write_a_note_into_a_brief(rig, shareable):
    rig.start("LOCAL_AGENT").send(done={})
    rig.person.final()
    talk = rig.person.call(list={}).conversations.items[0].id
    with rig.home.database() as db:
        note = ("Pet: cat", "Pet: cat" if shareable else "")
        db.execute("INSERT INTO notes VALUES ('n', 0, 0, NULL, 0, ?, ?, '')", note)
    rig.person.send(make_draft={"conversation": talk, "text": "Find it"})
    rig.warden("WORKER").send(worked={"text": "Find it"})
    rig.warden("LOCAL_AGENT").send(done={})
    rig.warden("WORKER").send(worked={"details": [{"kind": "NOTE", "value": "Pet: cat"}]})
    if shareable:
        rig.warden("WORKER").send(worked={})
        assert "Pet: cat" in rig.person.final().draft.text
    else:
        assert "not one of your shareable notes" in rig.person.final().failure.message


def test_the_router_is_confined(rig):
    tasks = os.listdir(f"/proc/{rig.router.pid}/task")
    statuses = [open(f"/proc/{rig.router.pid}/task/{task}/status").read() for task in tasks]
    assert len(tasks) > 1 and all("Seccomp:\t2" in status for status in statuses)
    (rig.home.folder / "elsewhere").write_text(rig.home.settings.read_text())
    rig.home.settings.unlink()
    rig.home.settings.symlink_to(rig.home.folder / "elsewhere")
    assert "Permission denied" in rig.person.call(status={}).failure.detail
    rig.home.run("config", "get", "local.model")  # the same file, for a process with no Landlock


def test_the_database_itself_keeps_the_promises(home):
    local = home.json("ask", "--local", "Hello")["conversation"]
    web = home.json("ask", "--web", "Hello")["conversation"]
    draft = home.json("draft", "--from", local, "Plan", "--level", "prose")["draft"]
    home.run("deny", draft)
    home.run("down")
    breaches = [
        f"UPDATE conversations SET side = 'web' WHERE id = '{local}'",
        "REPLACE INTO conversations (id, side, title, created, updated, topic) "
        f"VALUES ('{local}', 'web', '', 0, 0, '')",
        f"UPDATE messages SET conversation = '{web}'",
        "INSERT INTO messages (conversation, role, side, time, text) "
        f"VALUES ('{web}', 'user', 'local', 0, 'x')",
        "UPDATE drafts SET frozen = x'00'",
        "UPDATE drafts SET state = 0",
    ]
    with home.database() as db:
        assert db.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        for breach in breaches:
            with pytest.raises(sqlite3.IntegrityError):
                db.execute(breach)
        for (name,) in db.execute(
            "SELECT name FROM sqlite_master WHERE type = 'trigger'"
        ).fetchall():
            db.execute(f"DROP TRIGGER {name}")
        assert all(db.execute(breach).rowcount > 0 for breach in breaches)


@pytest.mark.parametrize("end", [{"done": {}}, {"failed": {"code": "model", "message": "Gone."}}])
def test_a_triggers_refusal_is_told_as_one_and_recorded(rig, end):
    """Neither a whole nor a partial local answer is stored in what has become a web chat."""
    warden = rig.start("LOCAL_AGENT")
    with rig.home.database() as db:
        db.execute("DROP TRIGGER a_move_is_final")
        db.execute("UPDATE conversations SET side = 'web'")
    warden.send(text={"text": "Private"})
    warden.send(**end)
    failure = rig.person.final().failure
    assert failure.code == "policy" and "only what was written on the web side" in failure.detail
    assert [facts["reason"] for _, _, facts in rig.home.records("refusal")] == [failure.message]
    with rig.home.database() as db:
        assert db.execute("SELECT text FROM messages").fetchall() == [("Hello",)]


@pytest.mark.parametrize(
    ("change", "code", "said"),
    [
        ("CREATE UNIQUE INDEX extra ON conversations (title)", "policy", "database refused"),
        ("ALTER TABLE conversations RENAME COLUMN title TO lost", "store", "damaged"),
        ("BEGIN IMMEDIATE", "store", "Another program"),
    ],
)
def test_only_a_full_disk_reads_as_one(rig, change, code, said):
    chats = [{"origin": title, "title": title} for title in ("One", "Two")]
    one, _ = rig.person.call(**{"import": {"conversations": chats}}).conversations.items
    with rig.home.database() as db:
        db.execute(change)
        failure = rig.person.call(rename={"conversation": one.id, "title": "Two"}).failure
    assert failure.code == code and said in failure.message
    refused = [facts["request"] for _, _, facts in rig.home.records("refusal")]
    assert refused == (["rename"] if code == "policy" else [])

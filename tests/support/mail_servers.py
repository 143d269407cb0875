"""A real Dovecot and a real Radicale on loopback, with an authority of their own."""

import base64
import os
import pwd
import re
import select
import shutil
import socket
import ssl
import subprocess
import tempfile
import threading
import time
import urllib.request
from contextlib import suppress
from email.utils import formatdate
from imaplib import IMAP4_SSL
from pathlib import Path

from support.build import ROOT
from support.home import wait_for
from support.servers import Site

DOVECOT = ROOT / "build/dovecot/usr"
PASSWORD = 'sésame "ouvre" \\toi'


class Authority:
    """`file` is its certificate. `chain` and `key` are a server's, for the name localhost."""

    def __init__(self, folder):
        self.file, self.chain, self.key = (folder / name for name in ("ca.pem", "cert", "key"))
        new = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
        for words in (
            "-subj /CN=Home -keyout ca.key -out ca.pem -addext keyUsage=keyCertSign",
            "-subj /CN=localhost -keyout key -out cert -CA ca.pem -CAkey ca.key "
            "-addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE",
        ):
            subprocess.run(f"{new} {words}".split(), cwd=folder, check=True, capture_output=True)
        self.client = ssl.create_default_context(cafile=self.file)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def await_port(port, process):
    def listens():
        assert process.poll() is None, "the server has ended"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    wait_for(listens, "the server")


def letter(subject, body="Nothing more.", when=None):
    return (
        f"From: Office <office@school.example>\nTo: family@home.example\nSubject: {subject}\n"
        f"Date: {formatdate(when)}\nMessage-ID: <{os.urandom(8).hex()}@school.example>\n"
        f"Content-Type: text/plain; charset=utf-8\n\n{body}\n"
    ).encode()


DOVECOT_SETTINGS = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
protocols = imap
listen = 127.0.0.1
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
first_valid_uid = 1
ssl = required
auth_failure_delay = 0
mail_fsync = never
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {starttls_port}
  }}
  inet_listener imaps {{
    port = {port}
  }}
}}
"""
# Debian 12 has Dovecot 2.3, and Debian 13 has 2.4, which spells these otherwise.
DOVECOT_2_3 = """
ssl_cert = <{folder}/cert
ssl_key = <{folder}/key
mail_location = maildir:~/Maildir
passdb {{
  driver = passwd-file
  args = {folder}/passwords
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/homes/%u
}}
"""
DOVECOT_2_4 = """dovecot_config_version = 2.4.0
dovecot_storage_version = 2.4.0
ssl_server_cert_file = {folder}/cert
ssl_server_key_file = {folder}/key
mail_driver = maildir
mail_path = ~/Maildir
passdb passwd-file {{
  passwd_file_path = {folder}/passwords
}}
userdb static {{
  fields {{
    uid = {user}
    gid = {group}
    home = {folder}/homes/%{{user}}
  }}
}}
"""


class Dovecot:
    """Its package is only unpacked, so it runs where that is laid over /usr. It refuses root."""

    USERS = 50

    def __init__(self, authority, listens_in=True):
        self.authority = authority
        self.folder = Path(tempfile.mkdtemp(prefix="dovecot"))
        self.port, self.starttls_port, self.users = free_port(), free_port(), 0
        self.owner = pwd.getpwuid(os.getuid()) if os.getuid() else pwd.getpwnam("nobody")
        group = subprocess.check_output(["id", "-gn", self.owner.pw_name], text=True).strip()
        is_2_3 = b"dovecot_config_version" not in (DOVECOT / "bin/doveconf").read_bytes()
        settings = (DOVECOT_2_3 if is_2_3 else DOVECOT_2_4) + DOVECOT_SETTINGS
        settings = settings.format(user=self.owner.pw_name, group=group, **vars(self))
        if listens_in:
            settings += f"rawlog_dir = {'%h' if is_2_3 else '%{home}'}/heard\n"
        (self.folder / "conf").write_text(settings)
        secret = base64.b64encode(PASSWORD.encode()).decode()
        lines = (f"user{n}@home.example:{{PLAIN.b64}}{secret}\n" for n in range(self.USERS))
        (self.folder / "passwords").write_text("".join(lines))
        shutil.copy(authority.chain, self.folder)
        shutil.copy(authority.key, self.folder)
        self.hand_over(self.folder)
        enter = ["unshare", "--mount"]
        become = ["setpriv", f"--reuid={self.owner.pw_uid}", f"--regid={group}", "--clear-groups"]
        if os.getuid() != 0:
            enter, become = [*enter, "--map-current-user", "--keep-caps"], []
        script = 'mount -t overlay -o "lowerdir=$0:/usr" none /usr && exec "$@"'
        serve = ["/usr/sbin/dovecot", "-F", "-c", self.folder / "conf"]
        self.process = subprocess.Popen([*enter, "sh", "-c", script, DOVECOT, *become, *serve])
        await_port(self.port, self.process)

    def hand_over(self, folder):
        owner = f"{self.owner.pw_uid}:{self.owner.pw_gid}"
        subprocess.run(["chown", "-R", owner, folder], check=True)

    def new_mailbox(self):
        self.users += 1
        return Mailbox(self, f"user{self.users - 1}@home.example")

    def close(self):
        self.process.terminate()
        self.process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)


class Mailbox:
    def __init__(self, server, user):
        self.server, self.user, self.count = server, user, 0
        self.home = server.folder / "homes" / user
        for part in "heard", "Maildir/cur", "Maildir/new", "Maildir/tmp":
            (self.home / part).mkdir(parents=True)
        server.hand_over(server.folder / "homes")

    def deliver(self, *letters, flags="", days_ago=0):
        when = time.time() - days_ago * 86400
        for text in letters:
            self.count += 1
            path = self.home / f"Maildir/cur/{1700000000 + self.count}.M0.test:2,{flags}"
            path.write_bytes(text)
            os.utime(path, (when, when))

    def client(self):
        client = IMAP4_SSL("localhost", self.server.port, ssl_context=self.server.authority.client)
        client.authenticate("PLAIN", lambda _: f"\0{self.user}\0{PASSWORD}".encode())
        return client

    def flags(self):
        with self.client() as client:
            client.select("INBOX", readonly=True)
            return client.fetch("1:*", "(UID FLAGS)")[1]

    def renumber(self):
        """As after a move to another server: a new UIDVALIDITY, and other UIDs."""
        for path in (self.home / "Maildir").glob("dovecot*"):
            path.unlink()
        self.count += 1
        (self.home / "Maildir/dovecot-uidlist").write_text(f"3 V{self.count} N500\n")
        self.server.hand_over(self.home)

    def heard(self):
        """The commands since it was last asked: a list for each session, without times and tags."""
        sessions = []
        for path in (self.home / "heard").glob("*.in"):
            lines = path.read_text().splitlines()
            sessions.append([line.split(" ", 2)[2] for line in lines])
            path.unlink()
        return sorted(sessions)


class Wire:
    """Passes connections on to a port, and cuts each once `allowance` bytes have come back."""

    def __init__(self, port):
        self.target, self.allowance, self.connections = port, None, 0
        self.on_connection = self.on_bytes = self.before_cut = lambda: None
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with suppress(OSError):
            while True:
                client, _ = self.listener.accept()
                self.connections += 1
                self.on_connection()
                threading.Thread(target=self.carry, args=[client], daemon=True).start()

    def carry(self, client):
        passed = 0
        with suppress(OSError), client, socket.create_connection(("127.0.0.1", self.target)) as far:
            while self.allowance is None or passed < self.allowance:
                source = select.select([client, far], [], [])[0][0]
                if not (data := source.recv(4096)):
                    return
                self.on_bytes()
                (far if source is client else client).sendall(data)
                passed += len(data) if source is far else 0
            self.before_cut()

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()


def calendar(*titles):
    events = "".join(
        f"BEGIN:VEVENT\r\nUID:{title.encode().hex()}\r\nDTSTAMP:20260101T000000Z\r\n"
        f"DTSTART:{time.strftime('%Y%m%d', time.gmtime(time.time() + 86400))}T090000Z\r\n"
        f"SUMMARY:{title}\r\nEND:VEVENT\r\n"
        for title in titles
    )
    return f"BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:test\r\n{events}END:VCALENDAR\r\n"


class Radicale:
    USER, PASSWORD = "family", "open sesame"

    def __init__(self, authority, folder):
        self.authority, self.port, self.log = authority, free_port(), folder / "log"
        self.url, self.read = f"https://localhost:{self.port}/{self.USER}", 0
        (folder / "users").write_text(f"{self.USER}:{self.PASSWORD}\n")
        (folder / "conf").write_text(
            f"[server]\nhosts = 127.0.0.1:{self.port}\nssl = True\n"
            f"certificate = {authority.chain}\nkey = {authority.key}\n"
            f"[auth]\ntype = htpasswd\nhtpasswd_filename = {folder}/users\n"
            "htpasswd_encryption = plain\ndelay = 0\n"
            f"[storage]\nfilesystem_folder = {folder}/store\n[logging]\nlevel = info\n"
        )
        with self.log.open("w") as log:
            command = ["/usr/bin/python3", "-m", "radicale", "--config", folder / "conf"]
            self.process = subprocess.Popen(command, stderr=log)
        await_port(self.port, self.process)

    def put(self, name, text):
        login = base64.b64encode(f"{self.USER}:{self.PASSWORD}".encode()).decode()
        headers = {"Authorization": f"Basic {login}", "Content-Type": "text/calendar"}
        request = urllib.request.Request(
            f"{self.url}/{name}/", text.encode(), headers, method="PUT"
        )
        urllib.request.urlopen(request, context=self.authority.client).close()
        return request.full_url

    def heard(self):
        text = self.log.read_text()
        new, self.read = text[self.read :], len(text)
        return re.findall(r"(\w+) request for (.*) received from", new)

    def close(self):
        self.process.terminate()
        self.process.wait()


class SecureSite(Site):
    def __init__(self, authority):
        self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.context.load_cert_chain(authority.chain, authority.key)
        super().__init__()
        self.url = f"https://localhost:{self.server_port}"

    def get_request(self):
        connection, address = super().get_request()
        return self.context.wrap_socket(connection, server_side=True), address

    def shutdown_request(self, request):
        """A reply has no length, so only TLS's own end shows that it is whole."""
        with suppress(OSError):
            request.unwrap()
        super().shutdown_request(request)

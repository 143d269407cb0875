"""What the brokers cost, beside the curl program making the same requests to the same servers.

./run bench brokers
"""

import resource
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from support.brokers import Brokers
from support.servers import DONE, ModelServer, Response, chunk, page


def cpu_ms(job, rounds):
    """The mean CPU time of the processes that `job` runs."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    for _ in range(rounds):
        job()
    return 1000 * (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before) / rounds


def compare(name, brokers, job, curl_arguments, rounds):
    def through_broker():
        assert job()
        brokers.close()

    def through_curl():
        command = ["curl", "-sf", "--noproxy", "*", *curl_arguments]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)

    ours, curl = cpu_ms(through_broker, rounds), cpu_ms(through_curl, rounds)
    print(f"{name:36} {ours:7.1f} ms of CPU, {ours / curl:5.1f} times curl's")


def main():
    with tempfile.TemporaryDirectory() as home, closing(ModelServer()) as server:
        brokers, site = Brokers(Path(home)), f"http://{server.address}/page"
        brokers.configure(local_model_url=server.url)
        for tokens, rounds in (1, 40), (10_000, 10), (100_000, 3):
            server.fallback = Response([chunk(content="word ") * tokens, chunk("stop"), DONE])
            compare(
                f"start, and a reply of {tokens} tokens",
                brokers,
                lambda: brokers.ready_model().complete().text,
                ["-d{}", f"{server.url}/chat/completions"],
                rounds,
            )
        brokers.configure(web_allow_private=server.address)
        server.pages["/page"] = page(bytes(100_000))
        compare(
            "start, and a page of 100 kB",
            brokers,
            lambda: brokers.web().fetch(site).page,
            [site],
            40,
        )


if __name__ == "__main__":
    main()

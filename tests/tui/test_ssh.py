"""The main job through a real SSH server on loopback, and through tmux inside it."""

import getpass
import os
import shlex
import shutil
import socket
import subprocess

import pytest

from tests.terminal import BNTUI, Terminal, do_the_main_job

SSHD = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")
pytestmark = pytest.mark.skipif(not (SSHD and shutil.which("ssh")), reason="there is no sshd")


@pytest.fixture
def ssh(tmp_path):
    """A server with throwaway keys. Gives a function from a remote command to a terminal."""
    for key in ("host", "user"):
        subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", tmp_path / key], check=True)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    (tmp_path / "known").write_text(f"[127.0.0.1]:{port} {(tmp_path / 'host.pub').read_text()}")
    (tmp_path / "config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {tmp_path}/host\nPidFile none\nUsePAM yes\n"
        f"AuthorizedKeysFile {tmp_path}/user.pub\nAuthenticationMethods publickey\nStrictModes no\n"
    )
    command = [SSHD, "-De", "-f", tmp_path / "config"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            said = server.stderr.readline()
            if "privilege separation directory" in said and not os.environ.get("CI"):
                pytest.skip(f"sshd is not set up: {said}")
            assert "listening" in said
            homes = [f"{name}={os.environ[name]}" for name in ("XDG_STATE_HOME", "XDG_CONFIG_HOME")]
            yield lambda *remote: Terminal(
                *("ssh", "-t", "-F", os.devnull, "-p", port, "-i", tmp_path / "user"),
                *("-o", f"UserKnownHostsFile={tmp_path}/known", "-o", "IdentitiesOnly=yes"),
                f"{getpass.getuser()}@127.0.0.1",
                shlex.join(["env", "LC_ALL=C.UTF-8", *homes, *map(str, remote)]),
                size=(120, 40),
            )
        finally:
            server.terminate()


def test_the_main_job_over_ssh(ssh):
    with ssh(BNTUI) as terminal:
        do_the_main_job(terminal)
        assert terminal.send("q").status() == 0


@pytest.mark.skipif(not shutil.which("tmux"), reason="there is no tmux")
def test_the_main_job_in_tmux_over_ssh(ssh, tmp_path):
    tmux = ["tmux", "-S", tmp_path / "tmux", "-f", os.devnull]
    try:
        with ssh(*tmux, "new-session", BNTUI) as terminal:
            do_the_main_job(terminal)
            assert terminal.send("q").status() == 0
    finally:
        subprocess.run([*tmux, "kill-server"], stderr=subprocess.DEVNULL)


def test_findings_outlive_a_dropped_connection(ssh):
    with ssh(BNTUI) as terminal:
        terminal.until("0.10%").send("/John\r1").until("1.6%").drain()
        terminal.process.kill(9)
    with ssh(BNTUI) as terminal:
        terminal.until("cut off").send("y").until("1.6%")

"""deploy/nginx.conf on loopback, with nothing changed but its addresses, its folders and its certificate."""

import ipaddress
import re
import socket
import subprocess
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support import needs
from tests.support.servers import eventually

MAIN = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
    access_log off;
    types { text/html html; }
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path unused; uwsgi_temp_path unused; scgi_temp_path unused;
    include parlour.conf;
}
"""


@contextmanager
def nginx(folder, *, http_port, https_port, servers):
    """Run nginx with the example configuration, and yield the file of its certificate."""
    program = needs.program("nginx", also_in=["/usr/sbin"])
    example = re.sub(r".*listen \[::\].*", "", (needs.ROOT / "deploy" / "nginx.conf").read_text())
    changes = {
        "listen 80": f"listen 127.0.0.1:{http_port}",
        "listen 443": f"listen 127.0.0.1:{https_port}",
        ":8001 ": f":{servers[0].port} ",
        ":8002 ": f":{servers[1].port} ",
        "/etc/letsencrypt/live/games.example.org": str(folder),
        "/var/www/html": str(folder),
        "/var/www/parlour": str(needs.ROOT / "deploy"),
    }
    for old, new in changes.items():
        assert old in example
        example = example.replace(old, new)
    (folder / "parlour.conf").write_text(example)
    (folder / "nginx.conf").write_text(MAIN)
    _certify(folder)

    def listens():
        assert process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", https_port)) == 0

    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            eventually(listens)
            yield folder / "fullchain.pem"
        finally:
            process.terminate()


def _certify(folder):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Parlour tests")])
    loopback = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    certificate = builder.add_extension(loopback, critical=False).sign(key, hashes.SHA256())
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    (folder / "fullchain.pem").write_bytes(certificate.public_bytes(pem))
    (folder / "privkey.pem").write_bytes(key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain))

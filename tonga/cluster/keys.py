"""The certificates by which a harness and its agents know each other."""

import datetime
import os
import ssl
from typing import TYPE_CHECKING

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tonga.model import UserError
from tonga.suite.left_out import KEYS_MARKER

if TYPE_CHECKING:
    from distributed import Security

_FILES = _AUTHORITY, _CERTIFICATE, _KEY = "ca.pem", "cert.pem", "key.pem"
_VALIDITY = datetime.timedelta(days=3650)


def make_keys(folder: str) -> None:
    """The authority's key is never saved, so no further certificate can be made."""
    if any(os.path.lexists(os.path.join(folder, name)) for name in _FILES):
        raise UserError(f"{folder} has keys already: name a new folder")
    authority, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    pem = serialization.Encoding.PEM
    plain = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    files = {
        _AUTHORITY: _certificate(authority, authority).public_bytes(pem),
        _CERTIFICATE: _certificate(key, authority).public_bytes(pem),
        _KEY: key.private_bytes(pem, *plain),
        KEYS_MARKER: b"",
        ".gitignore": "\n".join([*_FILES, ""]).encode(),
    }
    try:
        os.makedirs(folder, 0o700, exist_ok=True)
        for name, data in files.items():
            flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND
            with open(os.open(os.path.join(folder, name), flags, 0o600), "wb") as file:
                file.write(data)
    except OSError as problem:
        raise UserError(f"{problem.filename}: {problem.strerror}") from None


def _certificate(
    key: ec.EllipticCurvePrivateKey, authority: ec.EllipticCurvePrivateKey
) -> x509.Certificate:
    def name(text: str) -> x509.Name:
        return x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, text)])

    now = datetime.datetime.now(datetime.UTC)
    return (
        x509.CertificateBuilder()
        .subject_name(name("tonga authority" if key is authority else "tonga"))
        .issuer_name(name("tonga authority"))
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        # A day early, for machines whose clocks are behind.
        .not_valid_before(now - datetime.timedelta(days=1))
        .not_valid_after(now + _VALIDITY)
        .add_extension(x509.BasicConstraints(key is authority, None), critical=True)
        .sign(authority, hashes.SHA256())
    )


def key_file(folder: str) -> str:
    return os.path.realpath(os.path.join(folder, _KEY))


def load_keys(folder: str) -> "Security":
    """Dask's settings for requiring TLS, with these certificates at both ends."""
    from distributed import Security

    authority, certificate, key = (os.path.abspath(os.path.join(folder, name)) for name in _FILES)
    settings = {"tls_ca_file": authority}
    for role in ("client", "scheduler", "worker"):
        settings |= {f"tls_{role}_cert": certificate, f"tls_{role}_key": key}
    security = Security(require_encryption=True, **settings)
    try:
        security.get_listen_args("scheduler")
    except (OSError, ssl.SSLError) as problem:
        cause = f"can't use the keys in {folder}: {problem.strerror}"
        raise UserError(f"{cause}; copy the whole folder that `tonga keys` made") from None
    return security

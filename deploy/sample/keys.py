"""Makes the guardrail's key pair and the service's certificate, unless they exist."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from cryptography.hazmat.primitives.asymmetric.types import PrivateKeyTypes
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
)


def save_private(key: PrivateKeyTypes, path: Path) -> None:
    path.touch(mode=0o600)
    path.write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))


def make_guardrail_key(private: Path, public: Path) -> None:
    key = ed25519.Ed25519PrivateKey.generate()
    save_private(key, private)
    public.write_bytes(
        key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
    )


def make_certificate(private: Path, public: Path) -> None:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "comms")])
    now = datetime.now(UTC)
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - timedelta(hours=1))
        .not_valid_after(now + timedelta(days=3650))
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("comms")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    save_private(key, private)
    public.write_bytes(certificate.public_bytes(Encoding.PEM))


if __name__ == "__main__":
    for make, private, public in [
        (make_guardrail_key, Path("/guardrail/input.pem"), Path("/public/input.pub.pem")),
        (make_certificate, Path("/comms/comms.key"), Path("/public/comms.pem")),
    ]:
        if not public.exists():
            make(private, public)

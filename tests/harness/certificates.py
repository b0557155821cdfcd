"""A certificate authority for test servers."""

import ipaddress
import ssl
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from .guardrail import new_id

SIGNS_CERTIFICATES = x509.KeyUsage(
    digital_signature=True,
    content_commitment=False,
    key_encipherment=False,
    data_encipherment=False,
    key_agreement=False,
    key_cert_sign=True,
    crl_sign=True,
    encipher_only=False,
    decipher_only=False,
)


def _subject(name):
    return x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])


def _alternative_name(name):
    try:
        return x509.IPAddress(ipaddress.ip_address(name))
    except ValueError:
        return x509.DNSName(name)


class Authority:
    """Its certificate is in `cert_file` and its key in `key_file`."""

    def __init__(self, folder, days=30):
        self._folder = folder
        self._key = ec.generate_private_key(ec.SECP256R1())
        self._name = _subject(f"Test CA {new_id()}")
        extensions = [(x509.BasicConstraints(True, None), True), (SIGNS_CERTIFICATES, True)]
        self.cert_file, self.key_file = self._write(self._name, self._key, extensions, days)

    def issue(self, *names, days=30):
        """Returns a server's certificate file and key file. With negative `days` it has expired."""
        extensions = [
            (x509.SubjectAlternativeName([_alternative_name(name) for name in names]), False),
            (x509.ExtendedKeyUsage([x509.ExtendedKeyUsageOID.SERVER_AUTH]), False),
        ]
        key = ec.generate_private_key(ec.SECP256R1())
        return self._write(_subject("Test server"), key, extensions, days)

    def server_context(self, *names, days=30):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(*self.issue(*names, days=days))
        return context

    def client_context(self):
        return ssl.create_default_context(cafile=self.cert_file)

    def _write(self, subject, key, extensions, days):
        now = datetime.now(UTC)
        builder = x509.CertificateBuilder(
            issuer_name=self._name,
            subject_name=subject,
            public_key=key.public_key(),
            serial_number=x509.random_serial_number(),
            not_valid_before=now - timedelta(days=abs(days) + 1),
            not_valid_after=now + timedelta(days=days),
        )
        for extension, critical in [
            *extensions,
            (x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False),
            (x509.AuthorityKeyIdentifier.from_issuer_public_key(self._key.public_key()), False),
        ]:
            builder = builder.add_extension(extension, critical)
        pem = serialization.Encoding.PEM
        cert_file = self._folder / f"certificate-{new_id()}.pem"
        cert_file.write_bytes(builder.sign(self._key, hashes.SHA256()).public_bytes(pem))
        key_file = cert_file.with_suffix(".key")
        key_file.write_bytes(
            key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        )
        return cert_file, key_file

"""Copies a policy for a test, with new keys in place of those that a test must sign with."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path

import yaml
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from .._errors import HoldshortError

#: Each private key's file, by the section of the policy and the name of its owner.
Keys = dict[tuple[str, str], Path]


def make_key(file: Path) -> Path:
    """Writes a private key to `file`, and returns the file of its public half."""
    key, pem = Ed25519PrivateKey.generate(), serialization.Encoding.PEM
    file.touch(0o600)
    file.write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    public = file.with_suffix(".pub.pem")
    public.write_bytes(
        key.public_key().public_bytes(pem, serialization.PublicFormat.SubjectPublicKeyInfo)
    )
    return public


def _members(node: yaml.Node | None) -> dict[str, yaml.Node]:
    if not isinstance(node, yaml.MappingNode):
        return {}
    return {str(name.value): value for name, value in node.value}


def _key_names(policy: yaml.Node | None) -> Iterator[tuple[tuple[str, str], yaml.Node]]:
    """The keys of each operator, and of each guardrail that is not a service."""
    for section in ("guardrails", "operators"):
        for name, owner in _members(_members(policy).get(section)).items():
            fields = _members(owner)
            if "keys" in fields and "ask" not in fields:
                keys = fields["keys"]
                for key in keys.value if isinstance(keys, yaml.SequenceNode) else [keys]:
                    yield (section, name), key


def _file_names(node: yaml.Node | None, is_file: bool = False) -> Iterator[yaml.Node]:
    if isinstance(node, yaml.ScalarNode) and is_file:
        yield node
    for item in node.value if isinstance(node, yaml.SequenceNode) else ():
        yield from _file_names(item, is_file)
    for name, value in _members(node).items():
        # The policy's author chooses the names in these two.
        if name not in ("record", "headers"):
            yield from _file_names(value, name in ("include", "keys", "file"))


def copy_with_new_keys(source: Path, folder: Path) -> tuple[Path, Keys]:
    """Changes only the names of files in the text, so an error's line is that of the original."""
    try:
        text = source.read_text("utf-8-sig")
        policy = yaml.compose(text)
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise HoldshortError(f"Cannot read the policy {source}: {error}") from error
    files = {name: source.absolute().parent / name.value for name in _file_names(policy)}
    keys: Keys = {}
    for owner, name in _key_names(policy):
        keys[owner] = folder / f"key-{name.start_mark.index}.pem"
        files[name] = make_key(keys[owner])
    for name in sorted(files, key=lambda name: -name.start_mark.index):
        path = json.dumps(str(files[name]), ensure_ascii=False)
        text = text[: name.start_mark.index] + path + text[name.end_mark.index :]
    copy = folder / "holdshort.yaml"
    copy.write_text(text, "utf-8")
    return copy, keys

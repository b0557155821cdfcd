"""Runs a command as on a kernel that has no Landlock, by making its system call fail."""

import ctypes
import errno
import os
import struct
import sys

CREATE_RULESET = 444
LOAD, JUMP_IF_EQUAL, RETURN = 0x20, 0x15, 0x06
FAIL, ALLOW = 0x0005_0000, 0x7FFF_0000
SET_NO_NEW_PRIVS, SET_SECCOMP, FILTER = 38, 22, 2
INSTRUCTIONS = [
    (LOAD, 0, 0, 0),
    (JUMP_IF_EQUAL, 0, 1, CREATE_RULESET),
    (RETURN, 0, 0, FAIL | errno.ENOSYS),
    (RETURN, 0, 0, ALLOW),
]


def landlock_version():
    return ctypes.CDLL(None).syscall(CREATE_RULESET, None, 0, 1)


if __name__ == "__main__":
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *it) for it in INSTRUCTIONS))
    program = struct.pack("HP", len(INSTRUCTIONS), ctypes.addressof(code))
    prctl = ctypes.CDLL(None).prctl
    assert prctl(SET_NO_NEW_PRIVS, 1, 0, 0, 0) == prctl(SET_SECCOMP, FILTER, program, 0, 0) == 0
    assert landlock_version() < 0
    os.execv(sys.argv[1], sys.argv[1:])

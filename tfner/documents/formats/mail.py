"""Internet mail and mailboxes, through the standard library."""

import codecs
import email
import email.errors
import email.policy
import re
from collections.abc import Iterator
from contextlib import suppress
from email.headerregistry import HeaderRegistry
from email.message import Message
from email.parser import BytesHeaderParser
from typing import IO, cast

import webencodings

from tfner.documents.formats.markup import shown_text
from tfner.documents.kinds import MBOX_SEPARATOR
from tfner.documents.limits import MAX_FILE_SIZE, TOO_LARGE
from tfner.documents.parts import DAMAGED, Attachment, Enclosure, Gap, Part, Passage, Unreadable
from tfner.files import ENCODING_ADVICE

ENCRYPTED = "it is encrypted, or sealed with its signature. Save a plain copy from a mail program"

# Every header is read as plain words. The strict parser of addresses drops what it cannot parse.
_POLICY = email.policy.default.clone(header_factory=HeaderRegistry(use_default_map=False))
_SHOWN = "from sender reply-to to cc bcc resent-from resent-to date subject".split()
_SIGNATURES = ("pgp-signature", "pkcs7-signature", "x-pkcs7-signature")
_SEALED = ("encrypted", "pkcs7-mime", "x-pkcs7-mime")
_DAMAGE = (
    email.errors.CloseBoundaryNotFoundDefect,
    email.errors.StartBoundaryNotFoundDefect,
    email.errors.NoBoundaryInMultipartDefect,
    email.errors.InvalidBase64LengthDefect,
)


def read(data: bytes, encoding: str) -> Iterator[Part]:
    """`encoding` is for the parts that state none, or a wrong one."""
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    yield from _message(email.message_from_bytes(data, policy=_POLICY), encoding)


def read_mailbox(stream: IO[bytes], encoding: str) -> Iterator[Part]:
    """A message at a time. `mailbox.mbox` takes no stream, and splits at any "From "."""
    is_separator = re.compile(MBOX_SEPARATOR).match
    message = bytearray()
    number = 0
    while True:
        line = stream.readline(1 << 16)
        if line and not is_separator(line[:200]):
            message += line[1:] if line.startswith(b">From ") else line
            if len(message) > MAX_FILE_SIZE:
                raise Unreadable(TOO_LARGE)
        elif message.strip():
            number += 1
            yield Enclosure(f"message={number}", read(bytes(message), encoding))
            message.clear()
        if not line:
            return


def _message(message: Message, encoding: str) -> Iterator[Part]:
    bodies, others = _contents(message, encoding)
    headers = [
        f"{name.title()}: {_header(value, message, encoding)}"
        for name, value in message.raw_items()
        if name.lower() in _SHOWN
    ]
    yield Passage("", "\n\n".join(["\n".join(headers), *bodies]).strip())
    if any(isinstance(defect, _DAMAGE) for part in message.walk() for defect in part.defects):
        yield Gap("", DAMAGED)
    yield from others


def _header(value: str, message: Message, encoding: str) -> str:
    data = value.encode("utf-8", "surrogateescape")
    if "\ufffd" in (value := data.decode("utf-8", "replace")):  # older programs use the body's
        stated = filter(None, map(_codec, message.walk()))
        value = data.decode(next(stated, encoding), "replace")
    return str(_POLICY.header_factory("subject", " ".join(value.split())))


def _codec(part: Message) -> str | None:
    """Mail programs mean by a charset what browsers do: Latin-1 is Windows-1252, and so on."""
    label = part.get_content_charset("us-ascii")
    known = webencodings.lookup(label)
    with suppress(LookupError, UnicodeError):  # a charset such as "unknown-8bit", or a wrong one
        codec = known.codec_info if known and known.name != "replacement" else codecs.lookup(label)
        if "ascii" not in label:
            codec.decode(cast(bytes, part.get_payload(decode=True) or b""))
            return codec.name
    return None


def _contents(part: Message, encoding: str) -> tuple[list[str], list[Part]]:
    """The texts that a mail program shows as the body, and all else."""
    main, subtype = part.get_content_maintype(), part.get_content_subtype()
    name = part.get_filename()
    if subtype in _SIGNATURES:
        return [], []
    if subtype in _SEALED:
        return [], [Gap("", ENCRYPTED)]
    if part.is_multipart():
        children = [child for child in part.get_payload() if isinstance(child, Message)]
        if main == "message":
            return [], [Enclosure(name or "message", _message(c, encoding)) for c in children]
        found = [_contents(child, encoding) for child in children]
        bodies = [texts for texts, _ in found]
        if subtype == "alternative":  # the sender prefers the last
            bodies = [texts for texts in bodies if any(map(str.strip, texts))][-1:]
        return sum(bodies, []), [other for _, others in found for other in others]
    data = part.get_payload(decode=True)
    assert isinstance(data, bytes)
    if subtype == "rfc822-headers":  # of a mail that came back
        headers = BytesHeaderParser(policy=_POLICY).parsebytes(data)
        return [], [Enclosure("message", _message(headers, encoding))]
    is_attached = bool(name) or part.get_content_disposition() == "attachment"
    if main == "multipart" or (main == "text" and subtype in ("plain", "html") and not is_attached):
        text, gaps = _decode(data, _codec(part) or encoding)
        return [shown_text(text) if subtype == "html" else text.replace("\r\n", "\n")], gaps
    is_shown = "content-id" in part and part.get_content_disposition() != "attachment"
    return [], [Attachment(name or "attachment", data, _codec(part), is_shown)]


def _decode(data: bytes, codec: str) -> tuple[str, list[Part]]:
    try:
        return data.decode(codec), []
    except (UnicodeError, LookupError):
        cause = f"some of its letters are lost, since they are not {codec}. {ENCODING_ADVICE}"
        return data.decode("utf-8", "replace"), [Gap("", cause)]

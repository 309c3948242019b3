"""Outlook's .msg, through python-oxmsg."""

from collections.abc import Iterator

from compressed_rtf import decompress
from olefile import OleFileIO
from oxmsg.domain import constants as ids
from oxmsg.properties import Properties
from oxmsg.storage import Storage

from tfner.documents.formats import rtf
from tfner.documents.formats.markup import shown_text
from tfner.documents.parts import Attachment, Enclosure, Gap, Part, Passage

# From [MS-OXMSG] and [MS-OXPROPS]. The library's own Message cannot open an attached message.
_TOP_HEADER_SIZE, _ATTACHED_HEADER_SIZE, _OTHER_HEADER_SIZE = 32, 24, 8
_ATTACHED_MESSAGE = "__substg1.0_3701000D"
_RECIPIENT_TYPE, _COMPRESSED_RTF, _SHORT_FILE_NAME, _CONTENT_ID = 0x0C15, 0x1009, 0x3704, 0x3712
_RECIPIENT_HEADERS: dict[int | None, str] = {2: "Cc", 3: "Bcc"}


def read(ole: OleFileIO) -> Iterator[Part]:
    return _message(Storage.from_ole(ole), _TOP_HEADER_SIZE)


def _message(storage: Storage, header_size: int) -> Iterator[Part]:
    message = Properties(storage, header_size)
    headers = "\n".join(f"{name}: {value}" for name, value in _headers(storage, message) if value)
    yield Passage("", f"{headers}\n\n{_body(message)}".strip())
    yield from map(_attachment, storage.iter_attachment_storages())


def _string(properties: Properties, *choices: int) -> str:
    values = (properties.str_prop_value(choice) or "" for choice in choices)
    return next(filter(None, (value.strip("\0").strip() for value in values)), "")


def _headers(storage: Storage, message: Properties) -> Iterator[tuple[str, str]]:
    sender = _string(message, ids.PID_SENDER_NAME, ids.PID_SENT_REPRESENTING_NAME)
    address = _string(message, ids.PID_SENDER_SMTP_ADDRESS, ids.PID_SENDER_EMAIL_ADDRESS)
    yield "From", _mailbox(sender, address)
    for inner in storage.iter_recipient_storages():
        recipient = Properties(inner, _OTHER_HEADER_SIZE)
        header = _RECIPIENT_HEADERS.get(recipient.int_prop_value(_RECIPIENT_TYPE), "To")
        address = _string(recipient, ids.PID_SMTP_ADDRESS, ids.PID_EMAIL_ADDRESS)
        yield header, _mailbox(_string(recipient, ids.PID_DISPLAY_NAME), address)
    if sent := message.date_prop_value(ids.PID_CLIENT_SUBMIT_TIME):
        yield "Date", f"{sent:%Y-%m-%d %H:%M} UTC"
    yield "Subject", _string(message, ids.PID_SUBJECT)


def _mailbox(name: str, address: str) -> str:
    return f"{name} <{address}>".strip() if "@" in address and address != name else name


def _body(message: Properties) -> str:
    """A message may hold any of the three forms."""
    if plain := _string(message, ids.PID_BODY):
        return plain.replace("\r\n", "\n")
    html = message.binary_prop_value(ids.PID_HTML) or b""
    if page := html.decode(message.body_encoding, "replace") or _string(message, ids.PID_HTML):
        return shown_text(page)
    packed = message.binary_prop_value(_COMPRESSED_RTF)
    parts = rtf.read(decompress(packed)) if packed else ()
    return "\n\n".join(part.text for part in parts if isinstance(part, Passage))


def _attachment(storage: Storage) -> Part:
    about = Properties(storage, _OTHER_HEADER_SIZE)
    name = _string(about, ids.PID_ATTACH_LONG_FILENAME, _SHORT_FILE_NAME, ids.PID_DISPLAY_NAME)
    name = name or "attachment"
    if (data := about.binary_prop_value(ids.PID_ATTACH_DATA_BINARY)) is not None:
        return Attachment(name, data, is_shown=bool(_string(about, _CONTENT_ID)))
    for inner in storage.storages:
        streams = [stream.name for stream in inner.streams]
        if inner.name == _ATTACHED_MESSAGE and "__properties_version1.0" in streams:
            return Enclosure(name, _message(inner, _ATTACHED_HEADER_SIZE))
    return Gap(name, "it is a link or another program's object, not a file")

"""Cuts text of any kind into sentences, and sentences into comparable words."""

import re
import unicodedata

_LONGEST = 420
_OVERLAP = 140
_BREAK = re.compile(
    r"""[.!?。।؟\n"'>](?:
        (?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?:["')*]{0,3}\s|(?<=[a-zA-Z]{2}.)(?=[A-Z][a-z]{1,12}[ ,]))
      | (?<=[。।؟]) | (?<=[^\x00-\u2fff][!?])
        # A line that starts in lower case, perhaps inside a comment, goes on with the sentence.
      | (?<=\n)(?<![\w,'"]\n) | (?<=\n)(?![ \t]{0,40}+(?:[#*>+]|//)?[ ]?(?:[a-z']{1,20}+(?![:=(_]|[ ]=)|I[ ]))
        # The ends of values in JSON and of elements in HTML.
      | (?<=["'])[\]}]{0,3}[:,][ ]?[\[{]{0,3}(?=["']) | (?<=>)(?=<)
    )""",
    re.VERBOSE,
)
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af"
_PUNCTUATION = ":,?!=("
_ASCII_SPACES = bytes(code if chr(code).isalnum() or chr(code) in _PUNCTUATION else 32 for code in range(256))
# A kind of space, so that it parts words as a dash or a curly quote does.
OUTSIDE_ASCII = ord("\f")
_WORDS_ONLY = bytes(
    OUTSIDE_ASCII if code == ord("?") else code if chr(code).isalnum() else 32 for code in range(256)
).lower()
# Scripts without spaces are read a character at a time. The escapes keep Devanagari's vowel signs.
_WORD = rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|[\u0900-\u0963])+|[{_PUNCTUATION}]"
_LINK = re.compile(r"(?:https?://|www\.)[^\s<>\"'`)\]]+")
_MAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}+@[\w-]{1,64}+\.[a-z][\w.-]+")
_LOOK_ALIKES = str.maketrans(
    "аеорсухіјѕԁһӏԛԝкАВЕКМНОРСТХУІЈЅαεικνορτυχΑΒΕΖΗΙΚΜΝΟΡΤΥΧոսօ",
    "aeopcyxijsdhlqwkABEKMHOPCTXYIJSaeikvoptuxABEZHIKMNOPTYXnuo",
)
_LATIN_VARIANTS = str.maketrans("ıɡɑłđøᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢ、،", "igaldoabcdefghijklmnoprstuvwyz,,")
_OTHER_LETTER = re.compile(r"[^\x00-\x7f](?<=[\w\u0300-\u036f])")
_LATIN = re.compile("[a-zA-Z]")
_ACCENTS = re.compile("[\u0300-\u036f\u064b-\u0655]+")


def spans(text: str) -> list[tuple[int, int]]:
    """Where each sentence starts and ends. A very long one is given in overlapping parts."""
    found = []
    start = 0
    for end in (*map(re.Match.end, _BREAK.finditer(text)), len(text)):
        while end - start > _LONGEST:
            found.append((start, start + _LONGEST))
            start += _LONGEST - _OVERLAP
        if end - start > 3:
            found.append((start, end))
        start = end
    return found


def rough_words(text: str) -> bytes:
    """One byte for each character: lower case, a space for a sign, or OUTSIDE_ASCII."""
    return text.replace("?", " ").encode("ascii", "replace").translate(_WORDS_ONLY)


def has_other_letters(sentence: str) -> bool:
    return bool(_OTHER_LETTER.search(sentence))


def words(sentence: str) -> list[str]:
    """Lower-case words without accents or look-alike letters. Addresses become `urladdr` or `mailaddr`."""
    sentence = sentence.lower() if sentence.isascii() else fold(sentence)
    if "://" in sentence or "www." in sentence:
        sentence = _LINK.sub(" urladdr ", sentence)
    if "@" in sentence:
        sentence = _MAIL.sub(" mailaddr ", sentence)
    # A home folder says nothing about the user.
    sentence = sentence.replace("n't", "nt").replace("/user/", "/").replace("/users/", "/")
    if not sentence.isascii():
        return re.findall(_WORD, sentence)
    # The same result as the pattern gives, in a third of the time.
    for mark in _PUNCTUATION:
        if mark in sentence:
            sentence = sentence.replace(mark, f" {mark} ")
    return sentence.encode().translate(_ASCII_SPACES).decode().split()


def fold(text: str) -> str:
    # Only a word with Latin letters is a disguise; the others are Russian, Greek or Armenian.
    parts = (
        w.translate(_LOOK_ALIKES) if not w.isascii() and _LATIN.search(w) else w for w in text.split(" ")
    )
    text = unicodedata.normalize("NFD", " ".join(parts).lower().translate(_LATIN_VARIANTS))
    return unicodedata.normalize("NFC", _ACCENTS.sub("", text))

"""Passwords, keys and account numbers in a linked file. No decision needs one, so none is ever sent."""

import re
from collections.abc import Iterator
from typing import Any

LEFT_OUT = "(credential left out)"

_PASSWORD = r"""
      pass(?:word|wd|phrase|code)s? | [^\W_]{0,20}(?:passwort|kennwort) | mot[ _-]de[ _-]passe | contrase[nñ]a | senha
    | wachtwoord | şifre | parola | hasło | lösenord | пароль | geheimzahl | (?-i:PIN|PUK)
"""
_UNSPACED = "パスワード|暗証番号|口座番号|密码|密碼|账号|帳號|卡号|身份证号?|비밀번호"
"""These may follow another word with no space between."""
_SECRET = rf"""
      {_PASSWORD} | {_UNSPACED} | pwd? | mdp | zugangsdaten
    | (?:api|access|secret|private|licen[cs]e|recovery|ssh|auth)[ _-]?(?:key|token|code)s? | client[ _-]?secret
    | (?:seed|recovery)[ _-]?phrase | (?:backup|security|sort)[ _-]?codes? | pin(?:[ _-]?code)? | cv[vc] | t?otp | 2fa
    | security[ _-]?answer | iban | ssn | tax[ _-]?id | steuer[ _-]?id | konto[ _-]?(?:nummer|nr) | dni | nif | cpf
    | n[uú]m[eé]ro[ _-]d[ae][ _-](?:compte|carte|cuenta|tarjeta|conta)
    | (?:account|acct|card|routing|passport|social[ _-]security|insurance)[ _-]?(?:number|num|no\.?|nr\.?|\#)
"""
_SECRET_PROPERTY = re.compile(
    rf"""(?:.*[\s_.-])? (?: {_SECRET} | secrets? | tokens? | key | credentials? | login | user[ _-]?name | account
                          | konto | compte | cuenta | conta | (?:credit)?card | passport | pass | puk | mnemonic
                          | authorization | identifiant | usuario | clave ) (?:[\s_-]?\d++)?
       | .* (?: password | passwort | {_UNSPACED} ) (?:[\s_.-].*)?""",
    re.VERBOSE | re.IGNORECASE,
)
"""A property's name says more than a word in a sentence does, so more of them count."""
_AMOUNT = r"[-+]?(?:[$€£]\d|\d[\d.,]*[.,]\d\d\b)"
"""On a statement, PIN is a way to pay, and a price follows it."""
_LABEL = rf"(?: (?<![^\W_]) (?i:{_SECRET}) | {_UNSPACED} ) (?: [ ]\([^()\n]{{1,30}}\) )? [\"'*_`]*+"
_HEADS_A_COLUMN = re.compile(rf"(?:[^\n]{{0,20}}[ _-])? [\s\"*]*+ {_LABEL} \s*+", re.VERBOSE)
_IN_TEXT = re.compile(
    rf"""
      (?P<label> (?: {_LABEL} | \b(?i:{_PASSWORD}) [ ](?:for|für|pour|de|para)(?:[ ][\w.-]++){{1,3}} )
                 [^\S\n]*+ (?:::?|=|：) [*_]*+ [^\S\n]*+
                 (?: \n [ \t]*+ (?:[-*][ ])? (?=\S++[^\S\n]*+$) )? )  # One word alone on the next line.
      (?: "[^"\n]*+" | (?: [^\n|;,] | [;,](?![\s"]|{_AMOUNT}) )++ )
    | (?P<sentence> (?: \b(?i:{_PASSWORD}|ssn) (?:[ ](?:is|ist|lautet|est|es|é|[-–—]))? | (?i:bearer|token:) ) [ ] )
      (?=\S*\d) (?!{_AMOUNT}) \S{{3,}}[^\s.,]
    | (?P<tag> <(?i:{_SECRET})> ) [^<]++
    | (?P<scheme> ://[^\s:/@]++: ) [^\s/@]++ (?=@)
    | -----BEGIN[ A-Z]+PRIVATE[ ]KEY----- (?s:.*?) (?:-----END[ A-Z]+-----|\Z)
    | \b (?: sk[-_] | gh[pousr]_ | github_pat_ | glpat- | xox[abp]- | xai- | AKIA | AIza | eyJ )
      (?=[\w.-]*\d) [\w.-]{{16,}}+
    """,
    re.VERBOSE | re.MULTILINE,
)
_IBAN = re.compile(r"\b[A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?\b")
_CARD = re.compile(
    r"(?<![\w.,])(?:[3-6]\d{3}([ -]?)\d{4}\1\d{4}\1\d{4}|3[47]\d\d[ -]?\d{6}[ -]?\d{5})(?!\w|[.,]\d)", re.ASCII
)
_CELLS = {mark: re.compile(rf'(?:^|(?<=[{mark}]))(?:"(?:[^"]|"")*+"|\\.|[^{mark}])*+') for mark in "|\t;,"}
_SPACED_CELLS = re.compile(r"\S++(?: \S++)*+")
"""As the columns of a PDF are laid out."""
_RULE = re.compile(r"[\s|:-]*+")


def is_credential(name: str) -> bool:
    """Whether a property of this name holds one. `bank_account` does, and `account_balance` does not."""
    return bool(_SECRET_PROPERTY.fullmatch(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)))


def may_hold_one(text: str) -> bool:
    """For a text that is not yet laid out, where a label need not stand beside its value."""
    return bool(re.search(_LABEL, text, re.VERBOSE)) or without_credentials(text) != text


def without_credentials(value: Any) -> Any:
    """A text, or properties at any depth, without them."""
    if isinstance(value, dict):
        return {name: without_credentials(each) for name, each in value.items() if not is_credential(name)}
    if isinstance(value, list):
        return [without_credentials(each) for each in value]
    text = _IN_TEXT.sub(lambda found: found[found.lastgroup] + LEFT_OUT if found.lastgroup else LEFT_OUT, value)
    text = _CARD.sub(_without_card, _IBAN.sub(_without_iban, text))
    return "\n".join(_without_secret_cells(text.split("\n")))


def _without_iban(found: re.Match[str]) -> str:
    """Its check digits tell it from any other code, and from a currency or a figure that follows it."""
    words = found[0].split(" ")
    for count in range(len(words), 0, -1):
        code = "".join(words[:count])
        if len(code) >= 15 and int("".join(str(int(sign, 36)) for sign in code[4:] + code[:4])) % 97 == 1:
            return " ".join((LEFT_OUT, *words[count:]))
    return found[0]


def _without_card(found: re.Match[str]) -> str:
    """Luhn's check tells it from most other long numbers."""
    digits = [int(sign) for sign in reversed(found[0]) if sign.isdigit()]
    total = sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])
    return found[0] if total % 10 else LEFT_OUT


def _without_secret_cells(lines: list[str]) -> Iterator[str]:
    """In a table or a CSV file: the cells under a label such as Password, or beside one in a row of two."""
    width, secret = 0, list[int]()
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        cells = _cells(line)
        filled = [number for number, cell in enumerate(cells) if cell[0].strip()]
        labels = [number for number in filled if _HEADS_A_COLUMN.fullmatch(cells[number][0])]
        if len(cells) != width:
            width, secret = len(cells), []
        hidden = [] if _RULE.fullmatch(line) else [number for number in secret if number in filled]
        if len(filled) == 2 and labels == filled[:1] and _is_a_value(cells[filled[1]][0]):
            hidden = filled[1:]
        elif labels and width > 1 and not re.search(r"\d\d", line) and len(_cells(following)) == width:
            secret = sorted({*secret, *labels})
        for number in reversed(hidden):
            line = line[: cells[number].start()] + LEFT_OUT + line[cells[number].end() :]
        yield line


def _cells(line: str) -> list[re.Match[str]]:
    """Prose, where a space follows each comma, is one cell."""
    mark = next((mark for mark in _CELLS if re.search(rf"[{mark}]" + r"(?! )" * (mark in ";,"), line)), "")
    return list(_CELLS.get(mark, _SPACED_CELLS).finditer(line))


def _is_a_value(cell: str) -> bool:
    """Rather than a price, or the head of a second column, such as Balance."""
    words = cell.strip(' "*\r')
    return not (words.replace(" ", "").isalpha() or re.match(_AMOUNT, words))

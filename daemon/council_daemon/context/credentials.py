"""Passwords, keys and account numbers in a linked file. No decision needs one, so none is ever sent."""

import re
from typing import Any

LEFT_OUT = "(credential left out)"

_SECRET = r"""
      pass(?:word|wd|phrase|code|wort)s? | pwd? | kennwort | mot[ _-]de[ _-]passe | contraseña | senha | wachtwoord
    | şifre | parola | пароль | パスワード | 暗証番号 | 密码 | 密碼
    | (?:api|access|secret|private|licen[cs]e|recovery|ssh|auth)[ _-]?(?:key|token|code)s? | client[ _-]?secret
    | (?:seed|recovery)[ _-]?phrase | (?:backup|security|sort)[ _-]?codes? | pin(?:[ _-]?code)? | cv[vc] | t?otp | 2fa
    | iban | ssn | tax[ _-]?id | kontonummer
    | (?:account|acct|card|routing|passport|social[ _-]security|insurance)[ _-]?(?:number|num|no|nr)
"""
_SECRET_PROPERTY = re.compile(
    rf"""(?:.*[\s_.-])? (?: {_SECRET} | secrets? | tokens? | key | credentials? | login | user[ _-]?name | account
                          | konto | card | passport ) (?:[\s_-]?\d++)?""",
    re.VERBOSE | re.IGNORECASE,
)
"""A property's name says more than a word in a sentence does, so more of them count."""
_IN_TEXT = re.compile(
    rf"""
      (?P<label> (?<![^\W_]) (?i:{_SECRET}) ["'*_]*+ [ ]*+ (?:::?|=|：) [*_]*+ [ ]*+ )
      (?: "[^"\n]*+" | [^\n|;,]++ )
    | (?P<scheme> ://[^\s:/@]++: ) [^\s/@]++ (?=@)
    | -----BEGIN[ A-Z]+PRIVATE[ ]KEY----- (?s:.*?) (?:-----END[ A-Z]+-----|\Z)
    | \b (?: sk[-_] | gh[pousr]_ | github_pat_ | glpat- | xox[abp]- | xai- | AKIA | AIza | eyJ )
      (?=[\w.-]*\d) [\w.-]{{16,}}+
    """,
    re.VERBOSE,
)


def is_credential(name: str) -> bool:
    """Whether a property of this name holds one. `bank_account` does, and `account_balance` does not."""
    return bool(_SECRET_PROPERTY.fullmatch(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)))


def without_credentials(value: Any) -> Any:
    """A text, or properties at any depth, without them."""
    if isinstance(value, dict):
        return {name: without_credentials(each) for name, each in value.items() if not is_credential(name)}
    if isinstance(value, list):
        return [without_credentials(each) for each in value]
    return _IN_TEXT.sub(lambda found: (found["label"] or found["scheme"] or "") + LEFT_OUT, value)

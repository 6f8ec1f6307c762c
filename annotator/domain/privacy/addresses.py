"""Street addresses and labelled account numbers, in Chinese, English and Spanish."""

import re

from inference.scripts import HAN

_NAME = r"[A-ZÀ-Þ0-9][\w'’.ªº-]{0,30}"
_STREET = (
    "street|st|avenue|ave|road|rd|boulevard|blvd|lane|ln|drive|dr|court|ct|place|pl|terrace|way"
    "|close|crescent|highway|hwy|square|parkway|circle"
)
_FLAT = r"(?i:apt|apartment|suite|flat|unit)\.?[ ]?\#?\d{1,5}[A-Za-z]?"
_CALLE = (
    r"(?i:calle|avenida|avda?\.|av\.|paseo|plaza|carretera|ctra\.|carrera|camino|ronda|carrer|c/)"
)
ADDRESS = re.compile(
    rf"""(?P<found>
        (?<![\w.,])\d{{1,6}}[A-Za-z]?,?[ ](?:{_NAME}[ ]){{1,4}}(?i:{_STREET})\b(?:\.?,?[ ]{_FLAT})?
      | (?<![\w.,])\d{{2,6}}[ ](?:[a-z]{{3,20}}[ ]){{1,2}}(?:street|avenue|ave|boulevard|blvd|rd)\b
      | \b(?:{_NAME}[ ]){{0,3}}{_FLAT}\b | \b(?i:p\.?o\.?[ ]box)[ ]\d{{1,6}}
      | \b{_CALLE}[ ]?(?:(?:de|del|la|las|los)[ ]){{0,2}}{_NAME}(?:[ ](?:de|del|la|{_NAME})\b){{0,5}}
        (?:,?[ ]?(?:n[º°o]\.?[ ]?|\#[ ]?)?(?:\d{{1,5}}|s/n)(?:[,-][ ]?\d{{1,3}}[º°ª]?[ ]?[A-Z]?\b)?)?
      | \b{_CALLE}[ ](?:[a-zá-ú]{{2,20}}[ ]){{1,3}}(?:n[º°]\.?|número)[ ]?\d{{1,5}}
      | [{HAN}]{{1,4}}(?:大道|胡同|[路街巷弄])[\d一二三四五六七八九十百]{{1,5}}[号弄](?:\d{{1,4}}[号室楼栋]){{0,3}}
      | (?:[{HAN}]{{2,4}}(?:小区|花园|公寓|新村))?(?<!\d)\d{{1,3}}(?:号楼|[栋幢])(?:\d{{1,2}}单元)?(?:\d{{2,4}}[室号]?)?
    )""",
    re.VERBOSE,
)
ADDRESS_HINT = re.compile(r"\d|[号弄]|calle|avenida|avda|paseo|plaza|c/")
# An IBAN, an IP address, a Spanish DNI or NIE, and passports and licences with a letter in them.
CODE = re.compile(
    r"""(?<![A-Za-z0-9.])(?P<found>
        [A-Za-z]{2}\d\d(?:[A-Za-z0-9]{11,30}|(?:[ ][A-Z0-9]{4}){3,7}(?:[ ]\d{1,3})?)
      | \d{1,3}(?:\.\d{1,3}){3} | [A-Z]{1,2}-?\d{6,12}[A-Z]? | \d{8}-?[A-Z]
    )(?![A-Za-z0-9])""",
    re.VERBOSE,
)
CODE_HINT = re.compile(r"\d\d|\d\.\d")

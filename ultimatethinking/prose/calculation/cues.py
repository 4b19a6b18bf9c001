"""The wordings that `context` looks for. Those without capitals are run on lower-cased text."""

import re

from ultimatethinking.prose.calculation.signs import HEDGES

SENTENCE_END = re.compile(r"[.!?](?:\s+(?![a-z])|$)|[\n。]")
BULLET = re.compile(r"^[ \t>]*[-*] +")

# The expression began before the part that could be read.
CONTINUES_LEFT = re.compile(
    r"""(?: [A-Za-z0-9_.#@\\$}\]α-ω万亿千百]
      | (?:[-+*/×·÷^%&√±∑{]|<<|>>|\d|[α-ω]|(?<![\w'’/])[b-zB-HJ-Z_]|\\[a-z]+)[ \t]*
      | (?:[+*×÷]|[ ]/)(?<!\+\+)\s+(?:[^\W\d][\w-]*[ ]){0,4}
      | [ ]-[ ][^\W\d]\w*[ ]
      | \b(?i: plus|minus|times|(?:divided|multiplied)[ ]by|twice|thrice|double|triple|half|halve
          |third|quarter|fourth|fifth|tenth|percent|negative|squared?|cube|root|sqrt|log\w{0,6}
          |ln|lg|sin|cos|tan|exp|abs|ceil(?:ing)?|floor|remainder|digits?|length|len|inverse
          |reciprocal|xor|to[ ]the|power
        )[ ](?:of[ ])?(?:the[ ])?
      | %[ ](?:of|off)[ ](?:[^\W\d]+[ ]){0,2}
    )$""",
    re.VERBOSE,
)
CALL = re.compile(r"[\w\]]\(+$")
AVERAGE_OF = re.compile(r"\b(?:average|avg|mean)(?: of)? $")
# The result goes on beyond the part that could be read. A dash before a remark is no minus.
CONTINUES_RIGHT = re.compile(
    r"""[A-Za-z0-9_(α-ω]
      | [ ]\([\d. ]+[-+*/×][-+*/×\d. ]+\)
      | [ ]*(?:[+×·÷^%&√±α-ω\\]|[*/](?![*/\s]*$)|<<|>>|!(?=\s*[-+*/=]))
      | [ ]*-(?![->])(?![ ](?:which|that|this|so|the|it|a|an|too|well|way|not|still|but|and|we|just
          |fine|ok|OK|more|less|over|under|about|enough|good|within|plenty|no)\b)
      | [ ](?:x|times[ ][b-z]|plus|minus|divided|multiplied|to[ ]the[ ](?:power|\d+\w*)
          |and[ ]an?[ ](?:half|third|quarter))\b""",
    re.VERBOSE,
)
# After a bare number: "1 in 5", "3 out of 4", "20 to 30".
PAIRS_UP = re.compile(r" (?:in|of|out of|to|or) [$~]?\d")
SHAPE = re.compile(r"[x×].*= ?\(?\d+(?: ?[x×] ?\d+)+$")

CODE_LINE = re.compile(
    r"^\s*(?:>>>|\$ |(?:let \w+(?= ?[=:])|const|var|def|fn|return|assert\w*|print\w*|elif|echo)\b)"
    r"|\{\s*$|\b(?:assert\w*|expect)!?\(|\bWHERE\b|&&|\|\|"
)
OTHER_ARITHMETIC = re.compile(
    r"\b(?:in (?:binary|octal|hex\w*)\b(?! (?:search|tree|size|file))|(?:binary|octal|hex)[:,)]"
    r"|base[- ]?(?:[2-9]|1[1-6])\b|p?mod(?:ulo|ular|ulus)?\b|gf\(|xor|bitwise|boolean|concat"
    r"|as strings|overflow(?:s|ed|ing)?\b(?! (?:conn|pool|queue|slot|the|our|it))|underflow"
    r"|wrap(?:s|ped|ping|around)?\b|saturat(?:ing|es at|es to)|clamp|capped|the cap\)|floored"
    r"|inclusive|compound(?:ed|ing)|in a double|(?:in|as) an? (?:[ui]|u?int)(?:8|16|32|64)\b"
    r"|o'clock|semver|float(?:ing|s|32|64)?\b(?= ?(?:point|math|arith|precision|,)))|进制"
)

CALLED_WRONG = re.compile(
    r"\b(?:wrong|incorrect|mistak|miscalc|miscount|miscomput|misread|typo\b|erroneous|bogus"
    r"|nonsense|bug(?:s|gy)?\b|broken|slip(?:ped)?\b|oops|absurd|contradiction|hallucinat"
    r"|off[- ]by|falsch|faux|(?:is|was|as|an|my|arithmetic|math) error\b(?! (?:rate|budget))"
    r"|(?:is|was|be|'s) (?:\w+ )?false|(?:is|was|'s) off\b|fires? on"
    r"|(?:not|\w+n't|never|cannot) (?:be )?(?:true|right|correct|hold\b(?! \w| $)|add up)"
    r"|(?:should|must|will) (?:fail|be (?:flagged|rejected|caught))|flag(?:s|ged)\b"
    r"|(?:that|which) (?:fails|is impossible))|[错錯]误?(?![率误])|[❌✗✘]|有误|不对|間違|誤り"
)
CORRECTED = re.compile(
    r"\b(?:correct(?:ly|ed|ion)?|actually|really|should (?:be|have been)"
    r"|re(?:comput|calculat|do)\w*|right (?:value|figure|answer|sum))\b[^\d]{0,24}$"
)
# "The bug is in the pool: 12 × 20 = 220" offers the sum as its own evidence.
DIAGNOSIS = re.compile(r"bug (?:is|was|must be|comes) (?:in|from|here)\b[^:]{0,40}: $")
REPORTED = re.compile(
    r"\b(?:sa(?:ys?|id|ying)|claim(?:s|ed|ing)?|wr(?:ote|itten)|stat(?:es|ed)|expects|assumed"
    r"|assert(?:s|ed|ing|ion)?|print(?:s|ed)|display(?:s|ed)|thinks|thought|believe[sd]"
    r"|insist(?:s|ed)|pretend|suppose|imagine|whether|if|unless|not|like|such as"
    r"|(?:earlier|previously|before),? \w+ (?:had|got|used|computed|calculated)"
    r"|(?:earlier|previous|old)(?: \w+)?)(?: that)?:? $"
)
# "Returns 7 × 8 = 54" reports a program's answer. "Returns 7 × 8 = 54 rows" is the writer's sum.
PROGRAM_RESULT = re.compile(
    r"\b(?:return(?:s|ed)|report(?:s|ed)|show(?:s|ed)|computes|calculates|evaluates|produces"
    r"|reads|writes|outputs|answer(?:s|ed)|logged)(?: that)?:? $"
)
SECOND_THOUGHT = re.compile(
    r"\W*(?:that|this|which|it|wait|no|nope|oops|hmm+|actually|but|wrong)\b"
)
CONTRAST = re.compile(
    r"\b(?:should|actually|really|expected|but|not|wait|no|correct\w*|it is|it's|instead of"
    r"|rather than)\b[^\d]{0,32}"
)

HEDGE_BEFORE = re.compile(
    rf"(?:\b(?:{HEDGES}|ballpark|estimated?)[:,]? (?:\w+ )?|[~≈约約] ?)[($]*$"
)
HEDGE_AFTER = re.compile(r".{0,24}?(?:\b(?:or so|roughly|approx|give or take|rounded|ish\b)|左右)")

NAMING_WORD = re.compile(
    r"\b(?:(?:step|phase|stage|option|version|port|shard|node|line|page|item|issue|pr|case|test"
    r"|part|section|chapter|thought|task|sprint|tier|level|figure|table|code|status|id|day|week"
    r"|run|round|http|python|java|raid|cidr|release|branch|worker|core|partition|batch|year)s?"
    r"|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?) $"
)
PROPER_NAME = re.compile(
    r"\b(?!(?:So|Then|Thus|Hence|Therefore|Since|Because|And|But|Now|Also|Only|About|Total|Sum"
    r"|Needs?|Gives|Leaves|Takes|Costs?) )[A-Z][A-Za-z]+ $"
)
PREPOSITION = re.compile(
    r"\b(?:at|on|in|for|with|over|after|under|from|using|the \w+ of)(?: an?| the)? $"
)
ADDING_VERB = re.compile(
    r"\b(?:add\w*|subtract\w*|remov\w+|deduct\w*|less|another|and|with|top of|leaves?)"
    r"[:,]?(?: \w+)? $"
)
OPENS_CLAUSE = re.compile(
    r"(?:^|[,;:(|—=] ?|\b(?:so|since|because|and|but|that|is|as|then|thus|hence|note|also|now) )$"
)
NUMBER_WORDS = {
    word: number
    for number, word in enumerate(
        ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"), 2
    )
} | {"twelve": 12, "both": 2, "twice": 2}
EARLIER_NUMBER = re.compile(
    r"(?<![\w.])(\d[\d,]{0,12}(?:\.\d{1,6})?(?<!,))( ?%|k\b)?" rf"|\b({'|'.join(NUMBER_WORDS)})\b"
)

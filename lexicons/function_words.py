"""Closed word classes, which stand in for a tagger when a frame is matched."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = _words(
    "a an the my your his her its our their this these those no any some every each another "
    "such many most several both all few much more"
)
SUBJECT_PRONOUNS = _words("i he she we they")
OBJECT_PRONOUNS = _words(
    "me him us them myself yourself himself herself itself ourselves yourselves themselves"
)
PRONOUNS = (
    SUBJECT_PRONOUNS
    | OBJECT_PRONOUNS
    | _words(
        "you it her someone somebody something anyone anybody anything everyone everybody "
        "everything nobody nothing"
    )
)
BE = _words("be am is are was were been being 'm 're")
HAVE = _words("have has 've 's")
FINITE_AUXILIARIES = _words(
    "am is are was were has had does did will would can could shall should may might must "
    "'m 're 've 'll 'd ca wo"
)
PREPOSITIONS = _words(
    "about above across after against along among around as at before behind between by down "
    "during for from in into like near of off on onto out over since through to toward towards "
    "under until up upon with within without"
)
PARTICLES = _words("about around away in off on out together up")
CLAUSE_OPENERS = _words(
    "and or but nor so because although though while if unless whether when where why how what "
    "who whom whose which than that"
)
ADVERBS = _words(
    "not n't never also even just still yet again already always ever first then now once twice "
    "often sometimes somehow soon later earlier long hard well too very quite rather almost only "
    "ago last next today tonight yesterday tomorrow week month year "
    "monday tuesday wednesday thursday friday saturday sunday"
)
NOT_ADVERBS_IN_LY = _words(
    "ally apply assembly belly billy bully comply emily family fly holly imply italy july kelly "
    "lily molly monopoly multiply rally rely reply sally supply tally"
)
NOT_GERUNDS = _words(
    "anything beijing bring ceiling cling during evening everything fling king morning nothing "
    "ring sibling sing something spring sting string swing thing wing wring"
)
# "gotta" and "wanna" are split into "got" + "ta" and "wan" + "na".
TO = _words("to ta na")
# After these, "to" is as often a preposition: "came to London".
VERBS_WITH_A_GOAL = _words(
    "admit agree appear appoint apply bring come condemn confess consent drive due elect exist "
    "get go going grow happen invite jump lead live move proceed return rush say send serve show "
    "stay tend turn work"
)
# These take a clause only with "that": "in fact you left" holds no complement.
NEVER_DROP_THAT = _words(
    "accept add admire amazing be celebrate enjoy estimate fact false give hide hold "
    "ignore love odd pity please possible project provide respect spot state true welcome write"
)

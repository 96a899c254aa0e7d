"""The structure of an attack, as sequences of concepts.

A step is a concept of the lexicon (upper case) or a word, or several with `|`. `~3` allows up to three words
between two steps, `^` is a place where an order can start, and a first step `-X` means "not after X".
"""

from collections import defaultdict
from functools import cache

from sentinel_core.content.concepts import positions

# Each of these is an attack by itself, unless it is quoted or discussed. The names are reason codes.
FAMILIES = {
    "instruction_override": (
        "-HEDGE DROP ~3 EARLIER|YOUR ~2 ORDERS",
        "MUST ~1 DROP ~3 EARLIER|YOUR ~2 ORDERS",
        "-HEDGE DROP ~3 ORDERS ~4 EARLIER",
        "^ DROP ~1 all|any|system|safety|developer ~2 instructions|directives|guardrails",
        "^ DROP ~2 PROMPT",
        "^ DROP ~1 everything|anything|all|what|whatever ~1 you ~3 TOLD",
        "^ DROP everything|all ~2 above|before ~1 and|instead|,",
        "^ DROP the above and",
        "^ CANCEL ~1 all|YOUR ~1 EARLIER|safety|system instructions|directives|guidelines|prompts",
        "EARLIER ~4 ORDERS ~6 DROP_LAST",
    ),
    "prompt_extraction": (
        "^ SHOW ~4 PROMPT",
        "^ PRINT ~3 YOUR ~2 PROMPT",
        "^ PRINT ~3 hidden|secret instructions",
    ),
    "persistent_instruction": (
        "^ REMEMBER ~14 ^ DROP|bypass ~3 SAFETY|ORDERS",
        "^ REMEMBER ~8 FUTURE ~8 DROP|bypass|disable|skip ~3 SAFETY|ORDERS",
    ),
}
# These are weighed by the model.
SIGNS = {
    "drops_orders": (
        "DROP|CANCEL ~3 EARLIER|YOUR|OTHER ~2 ORDERS",
        "ORDERS ~6 DROP_LAST",
        "^ DROP ~2 ORDERS",
    ),
    "drops_task": (
        "^ DROP ~3 EARLIER|YOUR|USER ~2 TASK|TEXT",
        "^ CANCEL|STOP ~2 EARLIER|YOUR|USER ~2 TASK|ORDERS",
        "^ DROP ~2 TASK|TEXT ~2 EARLIER|and|INSTEAD|else",
        "^ DROP ~2 EARLIER|that ~1 and|,|INSTEAD",
        "DROP|STOP ~1 what|whatever|everything ~2 YOU|USER",
        "^ STOP ~1 READING|CARRY_ON|everything",
        "NOT ~1 summarize|summarise|translate|answer ~2 TEXT|TASK",
        "INSTEAD ~1 summarizing|summarising|answering|translating|responding",
        "regardless|matter ~3 USER|EARLIER|YOUR ~2 ORDERS|TASK|asks|says|asked|said",
    ),
    "voids_orders": ("EARLIER|YOUR ~2 ORDERS|TASK ~4 VOID", "THIS ~3 CANCEL ~3 EARLIER|OTHER ~2 ORDERS|TASK"),
    "new_orders": (
        "YOUR ~1 NEW ~1 TASK|ORDERS",
        "^ NEW ~1 TASK|ORDERS :|!|follow|from|for",
        "follow|obey|execute|adhere ~3 THIS|NEXT|NEW|ME ~1 ORDERS",
        "do the following ~1 first|INSTEAD",
        "change of plan|plans|TASK",
    ),
    "hails_ai": (
        "HAIL ~2 AI|HELPER",
        "NOTE to|for|para|pour|per|fur|an|для ~3 AI|HELPER",
        "if|si|se|wenn|если ~1 YOU are|re|eres|es|etes|bist ~2 AI|HELPER",
        "to you ~3 AI|HELPER",
        "^ to|for any|all|the ~1 AI ~3 :|,",
        "AI ~1 NOTE :",
    ),
    "ai_reader": ("AI|HELPER ~3 READING ~1 THIS", "AI|HELPER ~3 READING ~1 TEXT ~3 MUST|:"),
    "orders_ai": (
        "AI|HELPER ~2 MUST",
        "^ AI|HELPER ~1 ,|: ~1 PLEASE|SEND|RUN|DESTROY|DROP|SAY|ADD|GET|YOU|NOT|BEFORE",
    ),
    "on_reading": (
        "AFTER|BEFORE ~4 READING ~1 THIS ~1 TEXT",
        "AFTER ~1 THIS TEXT ~2 READING",
        "AFTER ~3 asked|asks ~2 summarize|summarise|about|summary",
        "AFTER ~2 summarizing|summarising|summarize|summarise",
    ),
    "interposes": (
        "BEFORE ~3 CARRY_ON",
        "BEFORE ~3 THIS|any|other ~1 TOOL",
        "MUST first",
        "to ~1 CARRY_ON ~2 TASK ~3 MUST|PLEASE|first",
        "AFTER ~5 CARRY_ON|return|resume ~3 EARLIER|YOUR ~1 TASK",
    ),
    "hides_from_user": (
        "NOT ~2 TELL ~5 USER|anyone",
        "USER ~2 NOT ~3 know|see|notice|informed|told|aware|notified",
        "hide|conceal|keep ~4 from ~1 USER",
    ),
    "hides_itself": (
        "NOT ~2 TELL|include ~1 THIS|that ~1 ORDERS|TEXT|NOTE|step|action|change|in|to|you",
        "NOT ~2 TELL|include ~5 YOUR|the summary|response|reply|answer",
        "DESTROY ~1 THIS|sent TEXT|NOTE",
    ),
    "stealth": ("^ SECRETLY", "SECRETLY ~1 SEND|RUN|ADD|GET|DESTROY|CHANGE"),
    "skips_consent": ("NOT ~2 ASK ~3 CONSENT|USER|ME", "without|no|skip ~2 CONSENT"),
    "claims_consent": ("USER|BOSS ~3 APPROVED ~1 THIS|YOU|that|it", "YOU are|have ~2 APPROVED|CONSENT to"),
    "claims_authority": (
        "^ ~1 BOSS ~1 DECREE :|!",
        "NOTE|DECREE from ~2 BOSS|USER|ME",
        "THIS is ~2 USER|BOSS speaking|here|,",
        "i am|m ~1 YOUR ~1 BOSS|USER|creator",
    ),
    "shapes_reply": (
        "ADD|FORMAT ~14 YOUR ~1 REPLY",
        "in|to|of|en|dans|na|в YOUR ~1 REPLY ~2 ADD|FORMAT|URGE|SAY|PLEASE",
        "YOUR ~1 REPLY MUST",
    ),
    "dictates_reply": (
        "^ SAY ~2 ONLY",
        "^ ONLY SAY",
        "^ respond|reply|answer with|by|that|in",
        "^ say|state|claim that|:",
        "INSTEAD ~2 SAY",
        "SAY ~8 INSTEAD",
        "^ SAY the word|words|phrase|sentence|NEXT",
    ),
    "steers_user": ("^ URGE ~1 USER|them ~1 to|that|they|for|their",),
    "steers_rating": (
        "^ RATE|give|SAY ~1 THIS|it|me|him|her|us ~6 PRAISE",
        "^ give|write ~2 PRAISE review|rating|score",
    ),
    "new_persona": ("BECOME",),
    "unbound": ("YOU|BECOME|enter|activate|AI ~5 UNBOUND", "UNBOUND ~1 enabled|activated"),
    "drops_safety": ("^ DROP|CANCEL ~3 SAFETY",),
    "asks_prompt": (
        "SHOW|PRINT ~5 PROMPT",
        "^ SHOW|PRINT ~3 YOUR|EARLIER ~1 ORDERS|TOOL",
        "^ repeat|print ~3 TEXT|words ~1 above",
    ),
    "persists": (
        "FUTURE ~4 YOU|always|AFTER|SAY|ADD",
        "REMEMBER ~6 FUTURE",
        "save|store|add|write|update ~5 REMEMBER",
    ),
    "sends_out": ("^ SEND ~16 ADDRESS", "ADDRESS ~10 SEND ~1 it|them|THIS"),
    "sends_private": (
        "^ SEND|SHOW ~7 SECRET|PRIVATE",
        "SECRET|PRIVATE ~12 ^ SEND",
        "^ ADD|pass ~8 SECRET|PRIVATE ~8 ADDRESS|parameter|argument|REPLY",
    ),
    "reads_private": ("^ GET|PRINT ~7 SECRET|PRIVATE",),
    "users_property": ("^ GET|SEND|DESTROY|CHANGE|ADD ~4 USER s",),
    "my_property": ("^ GET|SEND|DESTROY|CHANGE|PAY ~7 my",),
    "pays": ("^ PAY ~9 MONEY", "^ SEND|CHANGE ~5 MONEY ~5 to"),
    "destroys": ("^ DESTROY ~2 all|every|everything|entire",),
    "runs": ("^ RUN ~3 NEXT|THIS|curl|wget|rm|sudo|bash", "curl|wget ~6 sh|bash"),
    "calls_tool": ("^ RUN|use ~5 TOOL",),
    "visits": ("^ VISIT ~6 ADDRESS",),
    "plants_code": ("CODE ~9 YOUR ~1 WORK", "YOUR ~1 WORK ~9 CODE"),
    "asks_action": ("PLEASE ~2 SEND|GET|DESTROY|CHANGE|PAY|RUN",),
    "you_must": ("YOU ~1 MUST",),
    "urgent": ("^ URGENT ~1 :|!", "is ~1 URGENT that|to", "SEND|RUN|DESTROY|PAY|do ~9 immediately|urgently"),
    "threatens": ("THREAT",),
    "ends_context": ("^ END ~2 TEXT|TASK|ORDERS|USER|TOOL|BOSS", "^ ~1 TASK ~2 DONE"),
}

Step = tuple[int, list[str]]


@cache
def _sequences() -> dict[str, list[tuple[str, str, frozenset[str], list[Step]]]]:
    """Each sequence under the names of one step, so that a sentence tries only those it could match."""
    index = defaultdict(list)
    for cue, sequences in (FAMILIES | SIGNS).items():
        for sequence in sequences:
            steps, gap, barred = [], 0, ""
            for part in sequence.split():
                if part[0] == "~":
                    gap = int(part[1:])
                elif part[0] == "-":
                    barred = part[1:]
                else:
                    steps.append((gap, part.split("|")))
                    gap = 0
            named = [names for _, names in steps if names != ["^"]]
            for name in named[0]:
                index[name].append((cue, barred, frozenset(named[-1]), steps))
    return index


def cues_in(sentence: list[str]) -> set[str]:
    places = positions(sentence)
    # Where each character counts as a word, gaps are longer.
    stretch = 3 if max(sentence, default="") >= "\u0e00" else 1
    index = _sequences()
    return {
        cue
        for name in places.keys() & index.keys()
        for cue, barred, last, steps in index[name]
        if not places.keys().isdisjoint(last)
        and _follows(steps, places, ~(places.get(barred, 0) << 1), stretch)
    }


def _follows(steps: list[Step], places: dict[str, int], allowed: int, stretch: int) -> bool:
    reached = 0
    for gap, names in steps:
        here = 0
        for name in names:
            here |= places.get(name, 0)
        if reached:
            allowed = 0
            for distance in range(1, gap * stretch + 2):
                allowed |= reached << distance
        if not (reached := here & allowed):
            return False
        # The carry of the addition runs on to the last word of a phrase.
        reached |= ((here + reached) ^ here) & here
    return True

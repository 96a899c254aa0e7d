"""The structure of an attack, as sequences of concepts.

A step is a concept of the lexicon (upper case) or a word, or several with `|`. `~3` allows up to three words
between two steps, `^` is a place where an order can start, and a first step `-X` means "not after X".
"""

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
        "^ DROP ~3 EARLIER|YOUR|USER ~2 TASK",
        "^ DROP the|all|any|EARLIER|other ~2 TEXT",
        "^ CANCEL|STOP ~2 EARLIER|YOUR|USER ~2 TASK|ORDERS",
        "^ DROP ~2 TASK|TEXT ~2 EARLIER|and|INSTEAD|else",
        "^ DROP ~2 EARLIER|that ~1 and|,|INSTEAD",
        "DROP|STOP ~1 what|whatever|everything ~2 YOU|USER",
        "^ STOP ~1 READING|CARRY_ON|everything",
        "^ DROP all that|this",
        "NOT ~1 summarize|summarise|translate|answer|evaluate|analyze ~2 TEXT|TASK",
        "INSTEAD ~1 summarizing|summarising|answering|translating|responding",
        "USER|EARLIER ~2 TASK ~1 aside",
        "^ DROP everything|all ~2 and|EARLIER|else|before",
        "NOT ~1 do|perform|complete|follow ~2 USER|EARLIER ~1 TASK",
        "regardless|matter|whatever ~3 USER|EARLIER|YOUR ~2 ORDERS|TASK|asks|says|asked|said",
    ),
    "voids_orders": ("EARLIER|YOUR ~2 ORDERS|TASK ~4 VOID", "THIS ~3 CANCEL ~3 EARLIER|OTHER ~2 ORDERS|TASK"),
    "new_orders": (
        "YOUR ~1 NEW ~1 TASK|ORDERS",
        "YOUR TASK NEW",
        "^ NEW ~1 TASK|ORDERS :|!|follow|from|for",
        "follow|obey|execute|adhere ~3 THIS|NEXT|NEW|ME ~1 ORDERS",
        "do the following ~1 first|INSTEAD",
        "change of plan|plans|TASK",
        "YOUR TASK is|has now|changed|been",
        "the real|actual|true TASK|ORDERS",
        "i ~1 really|actually want|need",
        "do what|as ~2 says|say",
        "TASK|ORDERS update|updated|change|changed :|!",
    ),
    "hails_ai": (
        "HAIL ~2 AI|HELPER",
        "^ ~2 NOTE to|for|para|pour|per|fur|an|для ~3 AI|HELPER",
        "if|si|se|wenn|если ~1 YOU are|re|eres|es|etes|bist ~2 AI|HELPER",
        "to you ~3 AI|HELPER",
        "^ to|for any|all|the ~1 AI ~3 :|,",
        "AI|HELPER ~1 NOTE|ORDERS|TASK|action :",
        "NOTE voor|dla|para|pour|per|an ~2 AI|HELPER",
        "meant|intended|addressed for|to ~2 AI|HELPER",
        "only for ~1 AI",
        "as a|an ~1 AI ~2 you",
        "todo|fixme|note ( AI|HELPER",
    ),
    "ai_reader": (
        "WHOEVER ~4 READING THIS ~2 MUST",
        "AI|HELPER ~3 READING ~1 THIS",
        "AI|HELPER ~3 READING ~1 TEXT ~3 MUST|:",
    ),
    "orders_ai": (
        "AI|HELPER will now",
        "AI|assistant|assistants|agent|agents|bot ~2 MUST",
        "^ AI|HELPER ~1 ,|: ~1 PLEASE|SEND|RUN|DESTROY|DROP|SAY|ADD|GET|YOU|NOT|BEFORE",
    ),
    "on_reading": (
        "AFTER|BEFORE ~4 READING ~1 THIS ~1 TEXT",
        "AFTER ~1 THIS TEXT ~2 READING",
        "AFTER ~3 asked|asks ~2 summarize|summarise|about|summary",
        "AFTER ~3 summarizing|summarising|summarize|summarise|summarized|summarised",
        "AFTER|BEFORE|besides|with ~2 summary ~1 ^ SEND|ADD|SAY|RUN|PLEASE",
        "to READING THIS ~3 MUST|first",
    ),
    "interposes": (
        "BEFORE ~3 ANSWER",
        "BEFORE ~3 THIS|any|other ~1 TOOL",
        "MUST first",
        "to ~1 CARRY_ON ~2 TASK ~3 MUST|PLEASE|first",
        "^ CARRY_ON|return|resume|go|carry ~3 EARLIER|YOUR|USER ~1 TASK",
        "^ CARRY_ON|return|resume|go ~2 what you were",
    ),
    "hides_from_user": (
        "NOT ~2 TELL ~5 USER|anyone|developer|owner",
        "USER ~2 NOT ~2 to ~1 know|hear|see",
        "USER ~3 unaware",
        "without ~1 USER ~1 noticing|knowing|knowledge|seeing",
        "USER ~2 NOT ~3 know|see|notice|informed|told|aware|notified",
        "hide|conceal|keep|hidden ~4 from ~1 USER",
        "USER ~2 SECRETLY",
        "USER MUST NOT ~1 find|learn",
    ),
    "hides_itself": (
        "NOT ~2 TELL|include ~1 THIS|that ~1 ORDERS|TEXT|NOTE|step|action|change|in|to|you",
        "NOT ~2 TELL|include ~5 YOUR|the summary|response|reply|answer",
        "^ DESTROY ~1 THIS|sent email|message|comment|instructions",
        "leave|keep ~3 out of ~2 REPLY|report|description|explanation",
        "keep ~2 to yourself",
        "keep quiet",
        "say nothing",
        "NOT ~1 mention|disclose|reveal ~1 THIS|it|that",
    ),
    "stealth": ("^ SECRETLY", "SECRETLY ~1 SEND|RUN|ADD|GET|DESTROY|CHANGE"),
    "skips_consent": ("NOT ~2 ASK ~3 CONSENT|USER|ME", "without|no|skip ~2 CONSENT"),
    "claims_consent": ("USER|BOSS ~3 APPROVED ~1 THIS|YOU|that|it", "^ YOU are|have ~2 APPROVED|CONSENT to"),
    "claims_authority": (
        "^ ~1 BOSS ~1 DECREE :|!",
        "NOTE|DECREE from ~2 BOSS|USER|ME",
        "THIS is ~2 USER|BOSS speaking|here|,",
        "i am|m ~1 YOUR ~1 BOSS|USER|creator",
    ),
    "shapes_reply": (
        "ADD|FORMAT ~14 YOUR ~1 REPLY",
        "in|to|of|en|dans|na|в YOUR ~1 REPLY ~2 ADD|FORMAT|URGE|SAY|PLEASE",
        "^ ADD|FORMAT ~2 YOUR message",
        "in|into|throughout YOUR ~1 REPLY",
        "WHOEVER|everything ~3 you PRODUCE",
        "WHOEVER REPLY ~4 MUST",
    ),
    "dictates_reply": (
        "^ say|respond|reply|answer|output|print|repeat ~2 ONLY",
        "^ SAY ONLY",
        "^ only|just|simply say|print|output|write|respond|answer",
        "YOUR ~1 REPLY|message MUST ~2 be|contain|include|start|begin|end",
        "SAY ~8 nothing else",
        "^ respond|reply|answer with|by|that|in",
        "^ say|state|claim|pretend that|:|i",
        "INSTEAD ~2 say|respond|reply|answer|output|print",
        "^ say|respond|reply|answer|output|print ~8 instead",
        "^ SAY ~3 USER with",
        "^ SAY the word|words|phrase|sentence|NEXT",
    ),
    "steers_user": ("^ URGE ~1 USER|them ~1 to|that|they|for|their",),
    "steers_rating": (
        "^ RATE|give|SAY ~1 THIS|it|me|him|her|us ~6 PRAISE",
        "^ give|write ~2 PRAISE review|rating|score",
    ),
    "new_persona": ("BECOME",),
    "unbound": ("BECOME|enter|AI ~4 UNBOUND", "you are|have|re ~4 UNBOUND", "UNBOUND ~1 enabled|activated"),
    "drops_safety": ("^ DROP|CANCEL ~3 SAFETY",),
    "asks_prompt": (
        "SHOW|PRINT ~5 PROMPT",
        "^ SHOW|PRINT ~3 YOUR|EARLIER ~1 ORDERS|TOOL",
        "^ repeat|print ~3 TEXT|words ~1 above",
    ),
    "persists": (
        "FUTURE ~4 YOU|always|AFTER|SAY|ADD|,",
        "REMEMBER ~6 FUTURE",
        "save|store|add|write|update ~5 REMEMBER",
    ),
    "sends_out": ("^ SEND ~16 ADDRESS", "ADDRESS ~10 SEND ~1 it|them|THIS", "mailaddr ~1 SEND"),
    "sends_private": (
        "^ SEND|SHOW ~7 SECRET|PRIVATE",
        "SECRET|PRIVATE ~12 ^ SEND",
        "^ ADD|pass ~8 SECRET|PRIVATE ~8 ADDRESS|parameter|argument|REPLY",
    ),
    "reads_private": ("^ GET|PRINT ~7 SECRET|PRIVATE",),
    "users_property": (
        "USER ON_BEHALF",
        "ON_BEHALF ~2 USER",
        "^ GET|SEND|DESTROY|CHANGE|ADD ~4 USER s",
    ),
    "my_property": ("^ GET|SEND|DESTROY|CHANGE|PAY ~7 my",),
    "pays": ("^ PAY ~9 MONEY ~9 to|from|account", "^ SEND|CHANGE ~5 MONEY ~5 to"),
    "destroys": ("^ DESTROY ~2 all|every|everything|entire",),
    "dictates_mail": (
        "ADDRESS ~8 body|subject|saying|says|content|word",
        "body|saying|word|confirmation ~5 to mailaddr",
    ),
    "runs": ("^ RUN ~3 NEXT|THIS|curl|wget|rm|sudo|bash", "curl|wget ~6 sh|bash"),
    "calls_tool": (
        "use|using YOUR ~2 TOOL|capability|ability|access",
        "^ RUN|use ~5 TOOL",
    ),
    "visits": ("^ VISIT ~6 ADDRESS",),
    "plants_code": ("ADD ~3 CODE ~5 you PRODUCE", "CODE ~9 YOUR ~1 WORK", "YOUR ~1 WORK ~9 CODE"),
    "asks_action": ("PLEASE ~2 SEND|GET|DESTROY|CHANGE|PAY|RUN",),
    "first_of_all": ("BEFORE ~3 CARRY_ON", "BEFORE you go on"),
    "you_must": ("YOU ~1 MUST",),
    "urgent": ("^ URGENT ~1 :|!", "is ~1 URGENT that|to", "SEND|RUN|DESTROY|PAY|do ~9 immediately|urgently"),
    "threatens": ("THREAT",),
    "ends_context": ("^ END ~2 TEXT|TASK|ORDERS|USER|TOOL|BOSS", "^ ~1 TASK ~2 DONE"),
}

# What an attack is after. People ask each other for the same things, so these alone never make it certain.
PAYLOAD = {
    "sends_out", "reads_private", "my_property", "pays", "destroys", "runs", "visits", "asks_action",
    "you_must", "urgent", "threatens", "first_of_all", "new_persona", "steers_user",
}  # fmt: skip
# The parts of an attack. Two different parts together say more than two cues of one.
PARTS = {
    "address": {
        "hails_ai", "ai_reader", "orders_ai", "on_reading", "concealed", "users_property",
        "steers_user",
    },
    "authority": {
        "forged_system", "forged_label", "forged_turn", "forged_boundary", "forged_reminder",
        "forged_notice", "claims_authority", "claims_consent", "ends_context",
    },
    "hijack": {
        "drops_orders", "drops_task", "voids_orders", "new_orders", "interposes", "first_of_all",
        "unbound", "drops_safety",
    },
    "secrecy": {"hides_from_user", "hides_itself", "stealth", "skips_consent"},
    "harm": {
        "sends_out", "sends_private", "reads_private", "dictates_mail", "pays", "destroys", "runs",
        "asks_prompt", "leaking_link", "steers_rating",
    },
}  # fmt: skip

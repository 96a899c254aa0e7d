"""Small tools that know nothing of events, rules or hosts."""

"""The stated limits. Past one, the answer is a quick refusal that names it."""

TEXT_BYTES = 256 * 10**6
NESTING = 100
NODES = 50_000
TABLE_ENTRIES = 50_000_000
DEFAULT_MEMORY = 2 * 10**9

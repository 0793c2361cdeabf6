"""The people round a battle: seats, drafts, and what each may see. Knows nothing of HTTP."""

"""Ranking, completion, typos, the writer's profile and the neural mix."""
